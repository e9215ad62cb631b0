"""Colours for lines."""

from duel.output.plots.palette import SERIES as SERIES
