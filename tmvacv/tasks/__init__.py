"""What a study learns, a file for each task."""
