"""What trains a classifier: arrays in, a weight file out. `registry.py` lists the engines."""
