"""A finished run, and how it prints."""
