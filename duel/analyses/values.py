"""What standing and hitting are worth, for every hand."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from duel.analyses.lineup import opponents_of
from duel.analyses.options import STANDARD, GameRules, Opponent, SeatBySight
from duel.core.arrays import Array, is_too_close
from duel.core.errors import DuelError
from duel.core.messages import setting
from duel.core.options import Option, as_given, checked
from duel.core.results import Shown
from duel.engines.accuracy import Accuracy, accuracy_notes
from duel.engines.advice import cards_of_each, seat_and_sight
from duel.engines.choose import engine_for
from duel.engines.exact.hands import Hands, build_hands
from duel.engines.exact.listing import count_multisets, most_hands
from duel.game.cards import Cards, points_of
from duel.game.hands import BUST, NOTHING, SEEN_FORMS, Seen
from duel.game.rules import ORDINALS, Rules

MAX_ROWS = 1_000_000
COLUMNS = ("cards", "total", "soft", "seen", "stand", "hit", "bust", "action", "surprise")
ERROR_COLUMNS = ("too_close", "stderr", "stand_stderr", "hit_stderr", "bust_stderr")
_MOST_LISTED = 50_000  # hands of cards that are put back; past that, one stands for its like


@dataclass(frozen=True, eq=False, kw_only=True)
class Values(Accuracy[Array], Shown):
    """Read-only arrays with an entry for each hand and thing seen; the figures are `advise`'s."""

    rules: Rules
    seat: str
    opponent: str
    cards: Array  # of tuples of card values, smallest first
    total: Array
    soft: Array
    seen: Array
    stand: Array
    hit: Array  # with `bust`, NaN where the rules allow no more cards
    bust: Array
    action: Array  # "hit" or "stand"
    surprise: Array  # the opponent never shows that, so is taken to draw at random
    notes: tuple[str, ...]
    # Where the figures are simulated, these and `stderr` are as in `Advice`.
    too_close: Array | None = None
    stand_stderr: Array | None = None
    hit_stderr: Array | None = None
    bust_stderr: Array | None = None

    @property
    def columns(self) -> tuple[str, ...]:
        """The names of the arrays."""
        return COLUMNS + ERROR_COLUMNS * self.simulated

    def __post_init__(self) -> None:
        for name in self.columns:
            getattr(self, name).setflags(write=False)

    def __len__(self) -> int:
        return len(self.total)


@checked
def values(
    against: Opponent = "optimal",
    *,
    rules: GameRules = STANDARD,
    seat: SeatBySight = None,
    seen: Annotated[
        str | None, Option(as_given("TEXT"), 'Only the rows that fit this, such as "total 18".')
    ] = None,
) -> Values:
    """The edges of standing and of hitting, with best play afterwards, on every unbusted hand.

    `seen` keeps only the rows that fit it. The seat is the first, unless it is given.
    """
    engine = engine_for(rules)
    mine, wanted = seat_and_sight(seat, seen, rules)
    hands, every_sight = engine.hands_and_sights(mine)  # sized up first, as solving may take long
    _check_size(len(_listed(hands)[0]), len(_fitting(every_sight, wanted)))
    opponents = opponents_of(against, rules, mine)
    facing, opponent = engine.opposition(mine, opponents.profile), opponents.name_for(mine)
    table = facing.value_table(only=wanted if wanted.bust or wanted.total is not None else None)
    hands, every_sight = table.hands, table.sights
    (held, listing), sights = _listed(hands), _fitting(every_sight, wanted)
    _check_size(len(held), len(sights))
    notes = (*opponents.notes, *table.notes, *accuracy_notes(facing.accuracy), *listing)
    places = np.array([hands.find(cards) for cards in held])
    figures = table.figures(places, sights)
    _, surprise, draws, stand, hit, bust = (each[figures.possible] for each in figures)
    if surprise.any():
        notes += (
            f"Rows marked as a surprise have a sight that {opponent} never shows, so "
            "they suppose a player who draws at random.",
        )
    row, column = np.nonzero(figures.possible)
    hand, chooses = places[row], hands.chooses[places[row]]
    texts = [every_sight[sight].text(rules.soft_cards) for sight in sights]
    found = Values(
        exact=facing.accuracy.exact,
        rules=rules,
        seat=ORDINALS[mine],
        opponent=opponent,
        cards=np.fromiter(held, dtype=object)[row],
        total=_totals(hands.score[hand], rules),
        soft=hands.score[hand] > hands.hard[hand],
        seen=np.array(texts, dtype=object)[column],
        stand=stand,
        hit=np.where(chooses, hit, np.nan),
        bust=np.where(chooses, bust.round(14) + 0.0, np.nan),
        action=np.where(draws, "hit", "stand"),
        surprise=surprise,
        notes=notes,
    )
    if (errors := table.errors(places, sights)) is None:
        return found
    columns = {name: each[figures.possible] for name, each in errors._asdict().items()}
    columns["too_close"] = is_too_close(hit - stand, columns["stderr"])
    return replace(found, **facing.accuracy.with_stderr() | columns)


def _totals(scores: Array, rules: Rules) -> Array:
    """Integers; or with halves, objects, so that 7 stays whole beside 7.5."""
    return scores.astype(int) if rules.step == 1 else np.fromiter(map(points_of, scores), object)


def _check_size(hands: int, sights: int) -> None:
    if not hands:
        raise DuelError("Under these rules every hand busts on the deal, so none has a value.")
    if hands * sights > MAX_ROWS:
        raise DuelError(
            f"That is {hands:,} hands by {sights:,} things seen, and the most is "
            f"{MAX_ROWS:,} rows.",
            hint=[
                "Take a part at a time with " + setting("seen") + f", such as {SEEN_FORMS}.",
                "Or use a lower " + setting("target") + ".",
            ],
        )


def _fitting(every: Sequence[Seen], wanted: Seen) -> list[int]:
    wanted = BUST if wanted.bust else wanted
    sights = [
        index
        for index, sight in enumerate(every)
        if (sight != BUST or wanted in (BUST, NOTHING))
        and all(None in pair or pair[0] == pair[1] for pair in zip(sight, wanted, strict=True))
    ]
    if not every:
        raise DuelError("Under these rules every deal is bust, so no hand has a choice.")
    if not sights:
        raise DuelError(f"No finished hand looks like that: {wanted}.", field="seen")
    return sights


def _listed(hands: Hands) -> tuple[list[Cards], tuple[str, ...]]:
    """The cards of each unbusted hand, shortest first, and a note if some stand for others."""
    rules = hands.rules
    most = min(_MOST_LISTED, most_hands(rules))
    if hands.counts is None and count_multisets(rules, with_busts=False)[0] <= most:
        hands = build_hands(rules)
    live = np.flatnonzero(hands.dealt & (hands.hard <= rules.highest)).tolist()
    every = cards_of_each(hands)
    held = sorted((every[hand] for hand in live), key=lambda cards: (len(cards), cards))
    note = (
        "There are too many hands to list. Cards are put back, so each row stands for all the "
        "hands that score and play as its cards do."
    )
    return held, (note,) * (hands.counts is None)
