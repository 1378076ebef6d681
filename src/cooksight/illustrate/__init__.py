"""One picture for each step of a plan: the CookAnything method, on stock diffusers models."""
