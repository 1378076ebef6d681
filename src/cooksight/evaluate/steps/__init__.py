"""The CookAnything paper's metrics."""
