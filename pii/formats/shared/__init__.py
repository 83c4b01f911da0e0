"""The formats share this machinery. It imports no format, except by name in `registry.py`."""
