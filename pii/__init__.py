"""The engine: it finds personal data and secrets, replaces them, and keeps the record."""
