"""Sending text to a server: choosing one, and agreeing to it."""
