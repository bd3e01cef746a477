"""Turns a weight file into a function of the inputs."""
