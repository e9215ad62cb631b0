"""Sentences and figures as plain strings, shared by the terminal, pictures, files and pages."""
