"""The window. Views show state and emit intent; what a decision means lives in `pii`."""
