"""The phone page and its HTTP API."""
