"""Weight files: reading, writing, combining and scoring."""
