"""The stages of a study, which `study.py` strings together."""
