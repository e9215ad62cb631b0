"""Hands dealt to a person."""
