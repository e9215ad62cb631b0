"""Colours, and scales from figures to colours. Blue against orange survives colour blindness."""

import math
from typing import NamedTuple

import numpy as np
from matplotlib.colors import Colormap, FuncNorm, LinearSegmentedColormap, Normalize
from matplotlib.ticker import MaxNLocator

from duel.core.arrays import Array

INK = "#1a1d21"
MUTED = "#555c66"
FAINT = "#e3e6ea"
BLANK = "#f6f6f6"
GAIN = "#2f74b5"
LOSS = "#d9661f"
HIT = "#f5b36b"
MIXED = "#d5d8dd"
STAND = GAIN
SERIES = (GAIN, LOSS, "#1b9e77", "#7e6fb5", "#c9a100", INK)  # for the lines of a graph
ZERO = 1e-13  # anything smaller is rounding

_BLUES = ("#cde3f5", "#7db2dd", GAIN, "#0d3567")
_ORANGES = ("#fddcb8", "#f5a65b", "#cf5a17", "#762a06")
_PURPLES = ("#f6f4fa", "#c3bfe0", "#7e6fb5", "#3b1c78")


class Scale(NamedTuple):
    """Colours for figures, and the figures to print on their key."""

    colours: Colormap
    norm: Normalize
    ticks: list[float]


def sign_scale(values: Array) -> Scale:
    """Centred on zero, for figures whose sign matters however small they are.

    The hue jumps at zero, which alone is blank, and the depth goes by the square root.
    """
    top = _largest(values)
    stops = [*np.linspace(0, 0.5, len(_ORANGES)), *np.linspace(0.5, 1, len(_BLUES))]
    shades = list(zip(stops, (*_ORANGES[::-1], *_BLUES), strict=True))
    colours = LinearSegmentedColormap.from_list("sign", shades, N=256)
    root = (lambda x: np.sign(x) * np.sqrt(np.abs(x)), lambda x: x * np.abs(x))
    ticks = [0.0]
    power = math.floor(math.log10(top))
    for tick in (step * 10.0**p for p in range(power - 2, power + 1) for step in (1, 2, 5)):
        if tick <= top and math.sqrt(tick / top) - math.sqrt(ticks[-1] / top) > 0.165:
            ticks.append(tick)
    ticks = [-tick for tick in ticks[:0:-1]] + ticks
    return Scale(colours.with_extremes(bad=BLANK), FuncNorm(root, -top, top), ticks)


def noise_scale(values: Array, least: float) -> Scale:
    """Centred on zero and reaching `least` or more, for figures that matter only when large."""
    top = max(least, _largest(values))
    return _linear((*_ORANGES[::-1], BLANK, *_BLUES), -top, top)


def amount_scale(values: Array) -> Scale:
    """From pale at zero to dark at the largest, for figures that have no sign."""
    return _linear(_PURPLES, 0, _largest(values))


def _linear(shades: tuple[str, ...], low: float, high: float) -> Scale:
    colours = LinearSegmentedColormap.from_list("linear", shades).with_extremes(bad=BLANK)
    ticks = MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(low, high)
    return Scale(colours, Normalize(low, high), [float(t) for t in ticks if low <= t <= high])


def _largest(values: Array) -> float:
    largest = float(np.abs(values).max())
    return largest if largest > ZERO else 0.01


def ink_on(colour: Array) -> str:
    """Dark or white, whichever contrasts more with this RGB colour."""
    luminance = ((colour[:3] + 0.055) / 1.055) ** 2.4 @ (0.2126, 0.7152, 0.0722)
    return INK if luminance > 0.18 else "white"  # past that, white has under 4.5 to 1
