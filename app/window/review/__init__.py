"""The review's views and dialogs that stand beside the main window."""
