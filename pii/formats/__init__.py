"""Formats turn bytes into segments, and put replacements back. They detect nothing."""
