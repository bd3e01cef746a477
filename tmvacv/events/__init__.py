"""The event table and the ways to fill it."""
