"""Turns a file of any kind into sheets: numbered rows of text cells.

`files` is the way in. `separated`, `records` and `workbook` each read one kind of file, and
`headed` finds named columns in the sheets. Nothing here knows about cards.
"""
