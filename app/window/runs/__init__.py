"""From a path to a run: what the user chooses first, and starting and stopping it."""
