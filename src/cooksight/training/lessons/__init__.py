"""What networks learn, in order: where the food is, how alike two stages are, and what cooking does."""
