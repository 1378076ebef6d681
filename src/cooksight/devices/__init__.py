"""Cameras and switches, behind the protocols that `oven` states."""
