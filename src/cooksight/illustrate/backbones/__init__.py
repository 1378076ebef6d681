"""What differs between the text-to-image models."""
