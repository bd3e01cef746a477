"""The fast BDT."""
