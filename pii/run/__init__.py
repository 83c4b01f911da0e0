"""A run: detect, decide, render, check, publish."""
