"""This stage works out what is hidden in a block, from its findings and the criteria.

It opens no store and runs no model, so the window and a run always get the same answer. Start
reading at `hider.py`.
"""
