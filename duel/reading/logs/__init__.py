"""Logs of the hands that people played."""
