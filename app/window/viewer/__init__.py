"""One item, before and after: its text side by side, or its pages."""
