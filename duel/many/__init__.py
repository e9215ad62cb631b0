"""Exact answers for three to six players. The method is in docs/background/larger-tables.md."""
