"""The PII service: the engine behind five HTTP routes, so that a team can share one machine."""
