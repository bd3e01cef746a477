"""Turns the models of XGBoost, LightGBM and scikit-learn into weight files."""
