"""This stage writes a job's copies, names and index to a folder or to a corpus.

Start reading at `output.py`.
"""
