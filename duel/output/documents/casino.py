"""The casino's documents that are more than a result's fields."""

from __future__ import annotations

from duel import casino
from duel.basics.arrays import Grid
from duel.output.documents import Document, fields_of, finite_or_none, precision_keys


def chart(result: casino.BasicStrategy) -> Document:
    rest = {
        name: _by_name(value) if isinstance(value, Grid) else value
        for name, value in fields_of(result, "codes").items()
        if value is not None
    }
    return {"hard": result.hard, "soft": result.soft, "pairs": result.pairs, **rest}


def _by_name(grid: Grid) -> Document:
    """Row → column → figure."""
    return {
        row: dict(zip(grid.columns, map(finite_or_none, cells), strict=True))
        for row, cells in zip(grid.rows, grid.array.tolist(), strict=True)
    }


def simulation(result: casino.Simulation) -> Document:
    return _with_nulls(fields_of(result, "precision", "precise")) | {
        "ramp": str(result.ramp),
        "results": {f"{net:.12g}": often for net, often in result.results.items()},
        "by_count": {count: _with_nulls(fields_of(at)) for count, at in result.by_count.items()},
        **precision_keys(result.precision, result.precise),
    }


def ramp(result: casino.BestRamp) -> Document:
    keys = precision_keys(result.precision, result.precise)
    return fields_of(result, "precision", "precise") | keys


def _with_nulls(figures: Document) -> Document:
    return {key: finite_or_none(value) for key, value in figures.items()}
