"""Writes a model as an ONNX graph."""
