"""Tunes one method, trains its members and builds its model files."""
