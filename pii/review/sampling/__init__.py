"""In a sample audit, a reviewer reads a random draw of the items that passed."""
