"""What standing and hitting are worth, for every hand."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import numpy as np

from duel.analyses.advise import seat_and_sight
from duel.analyses.advisers.hidden import Adviser
from duel.analyses.advisers.totals import cards_of_each
from duel.analyses.advisers.weighing import Figures
from duel.analyses.lineup import StrategyLike, resolve_one
from duel.analyses.options import STANDARD, GameRules, Opponent, SeatBySight
from duel.basics.arrays import Array
from duel.basics.notebook import MOST_SHOWN, Shown, html_table
from duel.basics.options import Option, as_given, checked
from duel.errors import DuelError
from duel.exact.census import count_multisets, most_hands
from duel.exact.game import Game
from duel.exact.hands import Hands, build_hands
from duel.game.cards import Cards, card_names
from duel.game.deck import points_of
from duel.game.rules import Rules
from duel.game.seats import ORDINALS, Seat, other_seat
from duel.game.seen import BUST, NOTHING, SEEN_FORMS, Seen
from duel.messages import command, setting

if TYPE_CHECKING:
    from duel.analyses.advisers.many import ManyAdviser

MAX_ROWS = 1_000_000
COLUMNS = ("cards", "total", "soft", "seen", "stand", "hit", "bust", "action", "surprise")
ERROR_COLUMNS = ("too_close", "stderr", "stand_stderr", "hit_stderr", "bust_stderr")
_MOST_LISTED = 50_000  # hands of cards that are put back; past that, one stands for its like


@dataclass(frozen=True, eq=False, kw_only=True)
class Values(Shown):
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
    exact: bool = True  # or else simulated, and then the rest are given, as in `Advice`
    too_close: Array | None = None
    stderr: Array | None = None
    stand_stderr: Array | None = None
    hit_stderr: Array | None = None
    bust_stderr: Array | None = None
    hands: int | None = None
    seed: int | None = None

    @property
    def columns(self) -> tuple[str, ...]:
        """The names of the arrays."""
        return COLUMNS if self.exact else COLUMNS + ERROR_COLUMNS

    def __post_init__(self) -> None:
        for name in self.columns:
            getattr(self, name).setflags(write=False)

    def __len__(self) -> int:
        return len(self.total)

    def _repr_html_(self) -> str:
        top: list[Any] = [getattr(self, name)[:MOST_SHOWN].tolist() for name in self.columns]
        top[0] = [card_names(cards, self.rules.soft_cards) for cards in top[0]]
        return html_table(self.columns, zip(*top, strict=True), len(self))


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
    if rules.in_turns and rules.players == 2:
        raise DuelError(
            "There is no table of values for a game with face-up cards or alternate "
            "turns: what a hand is worth depends on every move so far.",
            hint=[
                "For a rule by totals, run "
                + command("equilibrium", over="all")
                + " or "
                + command("respond", "STRATEGY")
                + ".",
                "For one position, run: " + command("advise", "CARDS", theirs="CARDS"),
            ],
        )
    mine, wanted = seat_and_sight(seat, seen, rules)
    source = _source_at_table if rules.players > 2 else _source_for_two
    hands, every_sight, figures_of, opponent, notes, simulated = source(
        rules, mine, against, wanted
    )
    rules, (held, listing), sights = hands.rules, _listed(hands), _fitting(every_sight, wanted)
    _check_size(len(held), len(sights))
    notes += listing
    places = np.array([hands.find(cards) for cards in held])
    figures = figures_of(places, sights)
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
    if simulated is None:
        return found
    from duel.many.replies import is_too_close

    errors = simulated.errors(places, sights)._asdict()
    columns = {name: each[figures.possible] for name, each in errors.items()}
    columns["too_close"] = is_too_close(hit - stand, columns["stderr"])
    table = simulated.table
    return replace(found, exact=False, hands=table.deals, seed=table.seed, **columns)


class _Source(NamedTuple):
    """Where a seat's figures come from."""

    hands: Hands
    sights: Sequence[Seen]
    figures: Callable[[Array, Sequence[int]], Figures]  # see `Adviser.figures`
    opponent: str
    notes: tuple[str, ...]
    simulated: "ManyAdviser | None" = None  # it has the standard errors


def _source_for_two(rules: Rules, seat: Seat, against: StrategyLike, wanted: Seen) -> _Source:
    plain = Game(rules)  # sized up first, since the opponent may take long to solve
    _check_size(len(_listed(plain.hands[seat])[0]), len(_fitting(plain.sights_of(seat), wanted)))
    adviser = Adviser(resolve_one(against, rules, other_seat(seat)), rules, seat)
    game = adviser.game
    return _Source(game.hands[seat], game.sights_of(seat), adviser.figures, adviser.rival.name, ())


def _source_at_table(rules: Rules, seat: Seat, against: StrategyLike, wanted: Seen) -> _Source:
    from duel.analyses.advisers.many import ManyAdviser
    from duel.analyses.many_opponents import opponents_of
    from duel.analyses.many_tables import simulation_note

    others, name, notes = opponents_of(against, rules, seat)
    is_one_sight = wanted.bust or wanted.total is not None
    adviser = ManyAdviser(rules, seat, others, name, only=wanted if is_one_sight else None)
    if len(adviser.leads) > len(adviser.sights):
        notes += ("What is seen is the best total so far, supposing that just one seat holds it.",)
    source = _Source(adviser.hands, adviser.sights, adviser.figures, name, notes)
    if not adviser.table.deals:
        return source
    return source._replace(notes=(*notes, simulation_note(adviser.table)), simulated=adviser)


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
    if not sights:
        raise DuelError(f"No finished hand looks like that: {wanted}.", field="seen")
    return sights


def _listed(hands: Hands) -> tuple[list[Cards], tuple[str, ...]]:
    """The cards of each unbusted hand, shortest first, and a note if some stand for others."""
    rules = hands.rules
    most = min(_MOST_LISTED, most_hands(rules))
    if hands.counts is None and count_multisets(rules, with_busts=False)[0] <= most:
        hands = build_hands(rules)
    live = np.flatnonzero(hands.dealt & (hands.hard <= rules.target)).tolist()
    every = cards_of_each(hands)
    held = sorted((every[hand] for hand in live), key=lambda cards: (len(cards), cards))
    note = (
        "There are too many hands to list. Cards are put back, so each row stands for all the "
        "hands that score and play as its cards do."
    )
    return held, (note,) * (hands.counts is None)
