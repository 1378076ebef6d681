"""Recipes, the plans made from them, and the pages that show them."""
