"""The command line and the window reach the engine through these modules, one for each subject.

Each has the operations that only the application needs, and its `__all__` also lists what the
application may use from the stages below. Nothing in the engine imports them.
"""
