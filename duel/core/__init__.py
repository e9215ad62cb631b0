"""Errors, messages, options, numbers and safe writing. Nothing here knows of cards."""
