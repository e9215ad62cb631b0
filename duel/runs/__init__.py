"""Long runs: seeded batches, checkpoints and clusters. It knows nothing of cards."""
