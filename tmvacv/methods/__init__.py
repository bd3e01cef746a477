"""Classifiers as the user describes them: options, ranges, and what each TMVA method needs."""
