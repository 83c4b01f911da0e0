"""This package checks and corrects what a model proposes, and makes findings and drops of it."""
