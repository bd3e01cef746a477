"""Uses a trained model: friend trees, converted files and C++."""
