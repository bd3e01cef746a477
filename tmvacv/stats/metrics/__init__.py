"""The metrics, a file for each kind. `registry.py` lists them."""
