"""Models as standalone C++."""
