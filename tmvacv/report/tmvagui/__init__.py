"""TMVA.root, for the stock TMVAGui, TMVAMultiClassGui and TMVARegGui. Each task has its own histograms."""
