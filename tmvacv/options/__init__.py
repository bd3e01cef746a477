"""TMVA's options for each type of classifier: their types, ranges and rules."""
