"""The fast MLP."""
