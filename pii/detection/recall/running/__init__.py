"""This package runs an installed model in this process. Start reading at `spans.py`."""
