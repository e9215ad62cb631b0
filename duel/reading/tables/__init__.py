"""Finds a table in a file of any kind. Nothing here knows about cards.

`search` is the way in. `sheet`, `records` and `workbook` turn text, JSON and .xlsx into rows of
cells, and `headed` is the shape of a table with named columns.
"""
