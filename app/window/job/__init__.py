"""An open job: its items on shelves, the item under review, and the reviewer's decisions."""
