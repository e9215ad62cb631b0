"""One action for all the hands of a total, chosen as a chart's cell is."""

from typing import NamedTuple

import numpy as np

from duel.basics.arrays import Array
from duel.casino.actions import ACTIONS, HIT, SPLIT, STAND
from duel.casino.charting import Cells
from duel.casino.table import CasinoTable
from duel.casino.values import Gains, best_of
from duel.engines.totals import OtherPlay, cards_matter, making, other_plays
from duel.errors import DuelError
from duel.game.holding import Total


class TotalPlay(NamedTuple):
    """The best action, and the hands that its figures are means over."""

    best: int
    often: Array  # [hand]: the weight of each
    takes: Array  # [action, hand]: the same, or 0 where the hand may not take the action
    exceptions: tuple[OtherPlay, ...]
    notes: tuple[str, ...]  # on the figures
    exception_notes: tuple[str, ...] = ()  # on whether the exact cards matter


def play_total(
    total: Total, table: CasinoTable, values: Gains, gains: Array, start: int
) -> TotalPlay:
    """Return how to play a total. `gains` is [action, hand], with −inf where it is not allowed."""
    hands, chance = table.hands, table.chance[:, start]
    reached = _reached(table, values, start) * making(total, hands)
    reached *= ~table.natural & (chance > 1e-12 * chance.max())
    if not reached.any():
        raise DuelError(
            f"No hand of {total} can be dealt from what is left of this shoe.", field="cards"
        )
    # A pair that should be split is not played by its total, unless nothing else makes that total.
    own, may = best_of(gains), np.isfinite(gains)
    unsplit = reached * (own != SPLIT)
    often = unsplit if unsplit.any() else reached
    may[SPLIT] &= np.count_nonzero(often) == 1
    known = np.where(may, gains, 0)

    def best_over(weights: Array) -> int:
        return int(best_of(np.where(may[:, weights > 0].all(axis=1), known @ weights, -np.inf)))

    best = later = best_over(often)
    notes: tuple[str, ...] = ()
    dealt = often * (hands.size == 2)
    drawn = often - dealt
    if dealt.any() and drawn.any() and (first := best_over(dealt)) not in (STAND, HIT):
        best, later, often = first, best_over(drawn), dealt
        notes = (f"These figures are for two cards. With three or more, {ACTIONS[later]}.",)
    advised = np.where(hands.size == 2, best, later)
    lost = gains.max(axis=0) - known[advised, np.arange(len(hands))]
    # Gains are from before the peek, but are shown for a round that is played out.
    played = table.played[:, start]
    lost /= np.where((reached > 0) & (played > 1e-12 * chance), played, np.inf)
    shares = reached * chance / (reached @ chance)
    exceptions = other_plays(hands, np.array(ACTIONS)[own], lost, shares)
    exception_notes = (cards_matter(exceptions),) if exceptions or not notes else ()
    return TotalPlay(best, often, may * often, exceptions, notes, exception_notes)


def _reached(table: CasinoTable, values: Gains, start: int) -> Array:
    """Return how often each hand comes up in a round: on the deal, after a split or by drawing."""
    cells = Cells(table, values)
    often = cells.later[:, start].copy()
    often[table.two] = sum(two_cards[:, start] for _, two_cards, _ in cells.two_cards)
    return often
