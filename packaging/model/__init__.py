"""Trains hushmark-1. `make model DATA=FOLDER` runs it, and docs/training.md explains it."""
