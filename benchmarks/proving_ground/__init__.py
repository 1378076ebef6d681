"""Tiny FLUX.1 and FLUX.2 models that draw toy recipes, whose pictures a program can read back. A test bed only."""
