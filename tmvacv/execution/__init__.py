"""Runs jobs: from the cache if they are there, and else in worker processes."""
