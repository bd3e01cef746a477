"""What every layer needs: checks of users' values, whole files, logging, tables and compiled code."""
