"""Simulated cooks: scenes and browning physics, written as recordings."""
