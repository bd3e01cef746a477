"""The units of caching and of parallel work, a file for each kind."""
