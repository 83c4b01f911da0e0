"""The right-hand panel: findings, dropped proposals, and what can be decided about them."""
