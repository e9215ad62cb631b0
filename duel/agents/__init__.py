"""Environments to train agents in, and exact scores for what they learn."""
