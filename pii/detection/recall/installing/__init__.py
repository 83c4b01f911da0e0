"""This package downloads, builds, exports and imports the files of a model."""
