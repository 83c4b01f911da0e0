"""Layer 3: everything that a reviewer can see and decide, without a window."""
