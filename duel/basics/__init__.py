"""What every other part leans on, and that knows nothing of cards."""
