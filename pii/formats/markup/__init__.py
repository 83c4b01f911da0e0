"""HTML and XML. Tokens are spliced into the source, so all other markup stays."""
