"""What a way of betting is worth for its risk, the best ramp, and the chance of going broke."""

import math
import re
from typing import NamedTuple

import numpy as np

from duel.casino.counting import MAX_BET, MAX_STEPS, Ramp
from duel.core.arrays import Array, Floats
from duel.core.options import refusal

_SMOOTHING = 0.6  # in standard deviations of the count
_MOST_SCALES = 1000
_FINE = 100  # parts of a unit, which stand for bets of any size


def n0(gain: float, sd: float) -> float | None:
    """Return the rounds after which the expected gain is one standard deviation, if it gains."""
    return (sd / gain) ** 2 if gain > 0 and sd > 0 else None


def score(gain: float, sd: float) -> float | None:
    """Return Schlesinger's SCORE: the gain in 100 rounds of a Kelly bettor with 10,000."""
    rounds = n0(gain, sd)
    return None if rounds is None else 1e6 / rounds


def parse_spread(name: str, given: object) -> tuple[int, int]:
    """Return the smallest and largest bet, from "1-12", "1 to 12", (1, 12) or just 12."""
    text = "-".join(map(str, given)) if isinstance(given, tuple | list) else str(given)
    found = re.fullmatch(r"(?:(\d{1,9})\s*(?:[-–−:]|to|\.\.)\s*)?(\d{1,9})", text.strip().lower())
    least, most = (int(found[1] or 1), int(found[2])) if found else (0, 0)
    if not 1 <= least <= most <= MAX_BET:
        wanted = f"the smallest and the largest bet, in whole units from 1 to {MAX_BET:,}"
        raise refusal(name, f"{wanted}, such as 1-12", given)
    return least, most


class Sample(NamedTuple):
    """Sums over rounds with a bet of 1, at each whole count that came up."""

    counts: Array
    seats: Floats  # rounds, times the players
    results: Floats  # less the luck of the cards, where that is measured
    squares: Floats  # of each seat's result
    table_squares: Floats  # of `results`, for all seats together, since they share a dealer

    def figures(self, ramp: Ramp) -> tuple[float, float, float, float]:
        """Return a round's mean bet, its gain, the gain's standard error, and its spread."""
        bets, seats = ramp.bet(self.counts), float(self.seats.sum())
        gain = float(bets @ self.results) / seats
        sd = math.sqrt(max(bets**2 @ self.squares / seats - gain**2, 0))
        stderr = math.sqrt(bets**2 @ self.table_squares) / seats
        return float(bets @ self.seats) / seats, gain, stderr, sd

    def smoothed(self) -> tuple[Floats, Floats]:
        """Return the edge and the mean squared result at each count, with less noise.

        The edge is read from a straight line through nearby counts, and never falls as they rise.
        """
        spread = math.sqrt(np.cov(self.counts, aweights=self.seats, ddof=0))
        apart = self.counts - self.counts[:, None]
        near = np.exp(-0.5 * (apart / max(_SMOOTHING * spread, 1)) ** 2)
        seats = near @ self.seats
        centre = (near * apart) @ self.seats / seats
        offset = apart - centre[:, None]
        slope = (near * offset) @ self.results / ((near * offset**2) @ self.seats + 1)
        edge = near @ self.results / seats - slope * centre
        usual = int(self.seats.argmax())
        edge[usual:] = np.maximum.accumulate(edge[usual:])
        edge[usual::-1] = np.minimum.accumulate(edge[usual::-1])
        return edge, np.maximum(near @ self.squares / seats, 0.25)


def best_bets(often: Floats, edge: Floats, square: Floats, least: int, most: int) -> Array:
    """Return the whole bets at each count that make the gain largest for its spread.

    The best are some multiple of edge / square, rounded and held within the limits. So it is
    enough to try one multiple for each place where a rounding changes.
    """
    kelly = edge / square
    halves = np.unique(np.geomspace(least, most, _MOST_SCALES).astype(int)) + 0.5 + 1e-9
    scales = np.sort(halves[:, None] / kelly[kelly > 0], axis=None)
    scales = np.append(0, scales[:: len(scales) // (4 * _MOST_SCALES) + 1])
    bets = np.rint(scales[:, None] * kelly).clip(least, most)
    best: Array = bets[np.argmax(bets @ (often * edge) / np.sqrt(bets**2 @ (often * square)))]
    return best


def lost_to_whole_units(sample: Sample, ramp: Ramp, spread: tuple[int, int]) -> float | None:
    """Return the share of the SCORE that a ramp gives up beside bets of any size in the spread.

    Both go by the smoothed edges, since the difference is far smaller than the luck in a sample.
    """
    bets = ramp.bet(sample.counts)
    if not (played := bets > 0).any():
        return None
    often, edge, square = (each[played] for each in (sample.seats, *sample.smoothed()))
    free = best_bets(often, edge, square, _FINE * spread[0], _FINE * spread[1])
    whole, best = (
        float(each @ (often * edge) / np.sqrt(each**2 @ (often * square)))
        for each in (bets[played], free)
    )
    return max(0.0, 1 - (whole / best) ** 2) if whole > 0 else None


def best_ramp(sample: Sample, spread: tuple[int, int], leave_below: int | None) -> Ramp:
    """Return the ramp with the highest SCORE, as far as this sample can tell."""
    counts, (edge, square) = sample.counts, sample.smoothed()
    played = counts >= (-math.inf if leave_below is None else leave_below)
    steps = {} if leave_below is None else {leave_below - 1: 0, leave_below: spread[0]}
    if played.any():
        bets = best_bets(sample.seats[played], edge[played], square[played], *spread)
        counts, bets = counts[played], np.maximum.accumulate(bets).astype(int)
        rises = np.flatnonzero(np.diff(bets)) + 1
        rises = rises[:: -(len(rises) // (MAX_STEPS - 2) + 1)][::-1]
        first = int(counts[rises[0]]) - 1 if len(rises) else 0
        steps[first if leave_below is None else leave_below] = int(bets[0])
        steps |= zip(counts[rises].tolist(), bets[rises].tolist(), strict=True)
    return Ramp(tuple(steps), tuple(steps.values()))


# Going broke, for a bankroll that moves as a Brownian motion with a round's mean and variance.
#
# Broke is being unable to cover one more bet. Real play stops between one bet above 0 and a lost
# double or split below it, so a barrier at 0 needs no correction from ten bets up.


def broke_ever(bankroll: float, mean: float, variance: float) -> float:
    """Return the chance of going broke when playing for ever."""
    return math.exp(-2 * mean * bankroll / variance) if mean > 0 else 1.0


def bankroll_for(risk: float, mean: float, variance: float) -> float:
    """Return the bankroll with that chance of ever going broke, in a game that gains."""
    return -math.log(risk) * variance / (2 * mean)


def broke_within(rounds: Array | float, bankroll: float, mean: float, variance: float) -> Floats:
    """Return the chance of going broke in time: of ending below 0, or touching 0 and recovering."""
    from scipy.special import log_ndtr, ndtr

    spread = np.sqrt(variance * rounds)
    ends_below = ndtr((-bankroll - mean * rounds) / spread)
    log_returns = log_ndtr((mean * rounds - bankroll) / spread) - 2 * mean * bankroll / variance
    returns = np.exp(np.minimum(log_returns, 0))
    broke: Floats = np.minimum(ends_below + returns, 1.0)
    return broke


def rounds_lasted(rounds: float, bankroll: float, mean: float, variance: float) -> float:
    """Return the mean number of rounds played, when play ends at `rounds` or on going broke."""
    times = rounds * np.geomspace(1e-12, 1, 20_000)
    return float(np.trapezoid(1 - broke_within(times, bankroll, mean, variance), times))
