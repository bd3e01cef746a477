"""The textbook classifiers that TMVA lacks. Each is written in one of TMVA's formats."""
