"""Samples and finished runs that several test files use. conftest.py lists the modules that hold fixtures."""
