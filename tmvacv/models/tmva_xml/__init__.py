"""Reads and writes TMVA's weight files."""
