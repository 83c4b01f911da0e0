"""Where items come from: a folder, a file, a manifest."""
