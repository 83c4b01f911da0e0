"""Layer 1: one pass finds candidates, and validators confirm them."""
