"""The oven paper's experiments."""
