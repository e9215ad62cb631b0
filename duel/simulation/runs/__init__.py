"""Long runs: seeded batches, checkpoints, clusters and the cache. It knows nothing of cards."""
