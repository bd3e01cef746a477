"""The command line, with a file for each verb."""
