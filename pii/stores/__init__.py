"""The encrypted stores and their key."""
