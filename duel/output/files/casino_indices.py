"""Indices as a file that reads back and plays the same."""

from pathlib import Path

from duel.analyses.casino.indices import Indices
from duel.basics.writing import write_file
from duel.casino.index_plays import INSURANCE, Index
from duel.output.files.spreadsheet import csv_text
from duel.output.words.indices import side


def save_indices(result: Indices, path: Path) -> None:
    header = ["hand", "dealer", "play", "instead of", "when", "true count"]
    write_file(path, csv_text([header, *map(_row, result.indices)]))


def _row(index: Index) -> list[object]:
    # An index that names both plays is read as being for its own row alone.
    instead_of = "" if index.pair_too or index.hand == INSURANCE else index.instead_of
    return [index.hand, index.dealer, index.play, instead_of, side(index), index.true_count]
