"""Layer 2: models that propose what takes reading."""
