"""A study: its file, the checks before training, and the procedure."""
