"""Trained classifiers: `Model`, their weight files and the code that scores them."""
