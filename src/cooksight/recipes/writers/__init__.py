"""Illustrated recipes, written out."""
