"""The HTML report, its plots and the file for TMVAGui. All are made from a Result alone."""
