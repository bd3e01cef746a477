"""Histograms of the score, and the models of a fit to them."""
