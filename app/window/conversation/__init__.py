"""A trajectory, arranged to be read as a conversation."""
