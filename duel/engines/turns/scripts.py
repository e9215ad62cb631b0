"""Joins scripts, shortens them to ship, and packs them for the cache."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from duel.core.arrays import Array, Ints
from duel.game.charts import NONE, Opening, Script

_ARRAYS = ("child", "slot", "chances", "importance")
# A bot's chances are rounded to so many hundredths, more finely past each bar of importance.
_ROUNDING, _BARS = np.array([50, 10, 2]), (1e-5, 1e-4)
# About what each takes in a bot's table. A chance has room for the digits that slips give it.
_LINE_BYTES, _MOVE_BYTES, _CHANCE_BYTES, _NAME_BYTES = 8, 9, 8, 22


def joined(scripts: Sequence[Script]) -> Script:
    """One script that plays each of these in its own openings."""
    openings: dict[Opening, int] = {}
    children, slots, lines, chances = [], [], 0, 0
    for script in scripts:
        openings |= {opening: line + lines for opening, line in script.openings.items()}
        children.append(np.where(script.child == NONE, script.child, script.child + lines))
        slots.append(np.where(script.slot == NONE, script.slot, script.slot + chances))
        lines, chances = lines + len(script.slot), chances + len(script.chances)
    return replace(
        scripts[0],
        openings=openings,
        child=np.concatenate(children),
        slot=np.concatenate(slots),
        chances=np.concatenate([script.chances for script in scripts]),
        importance=np.concatenate([script.importance for script in scripts]),
    )


def only_lines(script: Script, kept: Ints) -> Script:
    """The script with just these lines, and all its chances."""
    renumber = np.full(len(script.slot) + 1, NONE, dtype=np.int32)  # the last is that of NONE
    renumber[kept] = np.arange(len(kept))
    first_lines = renumber[list(script.openings.values())].tolist()
    return replace(
        script,
        openings={o: n for o, n in zip(script.openings, first_lines, strict=True) if n != NONE},
        child=renumber[script.child[kept]],
        slot=script.slot[kept],
        importance=script.importance[kept],
    )


def shortened(script: Script, most_bytes: int) -> Script:
    """The script if a bot's table can hold it; or else its most important lines, rounded."""
    if bytes_in_a_bot(script) + 16 * np.count_nonzero(script.chances % 1) <= most_bytes:
        return script
    by_importance, lines = np.sort(script.importance)[::-1], most_bytes // 5  # most will merge
    while True:
        least = by_importance[lines] if lines < len(by_importance) else -1
        short = _without_repeats(only_lines(script, np.flatnonzero(script.importance > least)))
        if (size := bytes_in_a_bot(short)) <= most_bytes or not lines:
            return replace(short, optimal_for=None)
        lines = int(min(lines, len(by_importance)) * min(most_bytes / size, 0.95))


def bytes_in_a_bot(script: Script) -> int:
    return int(
        _LINE_BYTES * len(script.slot)
        + _MOVE_BYTES * np.count_nonzero(script.child != NONE)
        + _CHANCE_BYTES * len(script.chances)
        + _NAME_BYTES * (len(script.openings) + len(script.place))
    )


def _without_repeats(script: Script) -> Script:
    """The script with its chances rounded, its runs of them overlapped, and each line listed once.

    The least and the greatest chance stay as they are, so that any slips do.
    """
    low, high = script.chances.min(initial=1), script.chances.max(initial=0)
    hundredths = 100 * (script.chances - low) / (high - low or 1)
    steps, children = _ROUNDING[np.searchsorted(_BARS, script.importance)], script.child.tolist()
    longest, runs = max(script.place.values()) + 1, bytearray()

    @cache
    def start_of(run: bytes) -> int:
        if run not in runs:
            runs.extend(run)
        return runs.find(run)

    numbers: dict[tuple[int, ...], int] = {}
    renumber = {NONE: NONE}

    def number_of(line: int) -> int:
        if line not in renumber:
            if (slot := int(script.slot[line])) != NONE:
                run = hundredths[slot : slot + longest]  # a shorter one is followed by unused ones
                run = np.rint(run / steps[line]) * steps[line]
                slot = start_of(run.astype(np.uint8).tobytes())
            row = (slot, *map(number_of, children[line]))
            renumber[line] = numbers.setdefault(row, len(numbers))
        return renumber[line]

    openings = {opening: number_of(line) for opening, line in script.openings.items()}
    rows = np.array(list(numbers), dtype=np.int32).reshape(-1, script.child.shape[1] + 1)
    return replace(
        script,
        openings=openings,
        child=np.ascontiguousarray(rows[:, 1:]),
        slot=rows[:, 0].copy(),
        chances=(low + (high - low) * np.array(runs) / 100).round(6),
        importance=np.ones(len(rows), dtype=np.float32),
    )


def packed(script: Script, openings: Sequence[Opening], prefix: str) -> dict[str, Array]:
    first_lines = np.array([script.openings.get(each, NONE) for each in openings], dtype=np.int32)
    arrays = {name: getattr(script, name) for name in _ARRAYS} | {"first_lines": first_lines}
    return {f"{prefix}_{name}": array for name, array in arrays.items()}


def unpacked(
    kept: Mapping[str, Array], openings: Sequence[Opening], empty: Script, prefix: str
) -> Script | None:
    """The script in a cache entry, if the kernels, which check no index, can safely read it."""
    forms = packed(empty, openings, prefix)
    arrays = [kept.get(name, np.array(None)) for name in forms]
    if any(_form(array) != _form(form) for array, form in zip(arrays, forms.values(), strict=True)):
        return None
    child, slot, chances, importance, first_lines = arrays
    in_range = (
        len(child) == len(slot) == len(importance)
        and len(first_lines) == len(openings)
        and all(((lines >= NONE) & (lines < len(child))).all() for lines in (child, first_lines))
        and ((slot >= NONE) & (slot < len(chances))).all()
        and ((chances >= 0) & (chances <= 1)).all()
    )
    if not in_range:
        return None
    lines = {o: n for o, n in zip(openings, first_lines.tolist(), strict=False) if n != NONE}
    return replace(
        empty, openings=lines, child=child, slot=slot, chances=chances, importance=importance
    )


def _form(array: Array) -> tuple[object, ...]:
    return array.dtype, array.ndim, array.shape[1:]
