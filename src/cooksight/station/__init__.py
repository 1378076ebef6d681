"""One oven with its configuration: put a cook together, and keep it running for the page and Home Assistant."""
