"""Recipes for dividing events, and the index arrays that they give."""
