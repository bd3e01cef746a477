"""The fast SVM."""
