"""A grid's figures as colours. `heatmap.js` draws what this returns."""

from typing import Any

import numpy as np

from duel.output.blocks import CellGrid, Heat, Tinted
from duel.output.plots import palette
from duel.output.words.common import points, printable

_LEAST_ERRORS = 5  # the scale reaches this far, so that luck looks pale


def heatmap(grid: CellGrid, heat: Heat) -> dict[str, Any]:
    values = np.array(heat.values, float)
    is_edge = heat.unit == "%"
    scale = palette.sign_scale(values) if is_edge else palette.noise_scale(values, _LEAST_ERRORS)
    colours = iter(_colours(values.ravel().tolist(), scale))
    facts = [[heat.facts(i, j) for j in range(len(grid.columns))] for i in range(len(grid.rows))]
    return {
        "unit": heat.unit,
        "rows": list(map(printable, grid.rows)),
        "columns": list(map(printable, grid.columns)),
        "labels": list(facts[0][0]),
        "cells": [
            [
                {"text": cell.text if isinstance(cell, Tinted) else cell}
                | {"facts": list(told.values()), **next(colours)}
                for cell, told in zip(*row, strict=True)
            ]
            for row in zip(grid.cells, facts, strict=True)
        ],
        "key": [
            {"text": points(tick) if is_edge else f"{tick:+z.1f}", **colour}
            for tick, colour in zip(scale.ticks, _colours(scale.ticks, scale), strict=True)
        ],
    }


def _colours(values: list[float], scale: palette.Scale) -> list[dict[str, str]]:
    depths = np.where(np.abs(values) > palette.ZERO, scale.norm(np.array(values)), np.nan)
    return [
        {
            "fill": "#" + bytes(round(255 * part) for part in colour[:3].tolist()).hex(),
            "ink": "#fff" if palette.ink_on(colour) == "white" else "#000",
        }
        for colour in scale.colours(depths)
    ]
