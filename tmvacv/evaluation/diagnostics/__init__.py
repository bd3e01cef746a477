"""Further measurements of a trained method, a file for each. `registry.py` lists them."""
