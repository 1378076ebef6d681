"""Measurements. All but those of stopping need the `train` extra."""
