"""Measures trained methods: values with errors, tests and warnings."""
