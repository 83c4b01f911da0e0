"""A run plans a job, scans its source, detects, and then publishes. Start at `pipeline.py`."""
