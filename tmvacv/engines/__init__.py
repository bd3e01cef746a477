"""What trains a classifier: arrays in, a weight file out."""
