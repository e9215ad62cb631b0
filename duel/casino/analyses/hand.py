"""What each action is worth, for exact cards or for a total."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Annotated, NamedTuple

import numpy as np

from duel.casino.analyses.options import (
    STANDARD,
    USUAL_PENETRATION,
    CountingSystem,
    Penetration,
    TableRules,
    TrueCount,
)
from duel.casino.charts import ROWS, Cells, total_rows
from duel.casino.counting import HI_LO, countable
from duel.casino.rules import Rules
from duel.casino.sweep import (
    action_by,
    count_note,
    indexed_chart,
    shoe_for_cards,
    shoe_for_cell,
    swept,
)
from duel.casino.table import (
    ACTIONS,
    DOUBLE,
    HIT,
    SPLIT,
    STAND,
    SURRENDER,
    TIES,
    WINS,
    CasinoTable,
    exact_rules,
    shoe_hands,
    table_of,
)
from duel.casino.values import Gains, best_of, perfect_play
from duel.core.arrays import Array
from duel.core.errors import DuelError, quoted
from duel.core.messages import setting
from duel.core.options import Option, as_given, checked
from duel.core.results import Shown
from duel.core.status import Progress
from duel.engines.advice import OtherPlay, cards_matter, making, other_plays
from duel.game.cards import (
    STANDARD_DECK,
    card_names,
    cards_text,
    check_held,
    check_suits,
    standard_cards,
)
from duel.game.hands import Total, parse_total

# One action for all the hands of a total, chosen as a chart's cell is.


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

    def worth_over(weights: Array) -> Array:
        return np.where(may[:, weights > 0].all(axis=1), known @ weights, -np.inf)

    best = later = int(best_of(worth_over(often)))
    notes: tuple[str, ...] = ()
    dealt = often * (hands.size == 2)
    drawn = often - dealt
    # Only two cards may double or surrender. Where that is a contender, compare on those alone.
    first = worth_over(dealt)
    if dealt.any() and drawn.any() and first[[DOUBLE, SURRENDER]].max() > first[[STAND, HIT]].min():
        best, later, often = int(best_of(first)), int(best_of(worth_over(drawn))), dealt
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


Cards = str | Iterable[int | str]
# Takes a way to work a figure out on a table, and returns that figure for the shoe in question.
_Figure = Callable[[Callable[[CasinoTable], Array]], Array]

_JOKER = re.compile(r"jokers?|\bjk\b|[*🃏]", re.IGNORECASE)
_NOTHING = 1e-12  # a smaller gain is a rounding error


@dataclass(frozen=True, kw_only=True)
class Chances:
    win: float
    push: float
    lose: float


@dataclass(frozen=True, eq=False, kw_only=True)
class HandValues(Shown):
    """What each action gains on one hand, for a bet of 1, after the peek where there is one."""

    rules: Rules
    cards: tuple[int, ...]  # with any joker as it is best named; empty for a total
    dealer: tuple[int, ...]
    total: int
    soft: bool
    best: str
    ev: Mapping[str, float]  # action → gain, for those that are allowed
    chances: Mapping[str, Chances]  # "stand", and "hit" with best play afterwards
    insurance: float | None  # its gain for a side bet of 1, against an ace
    notes: tuple[str, ...]
    exceptions: tuple[OtherPlay, ...] = ()  # the hands of a total that should do otherwise
    true_count: float | None = None  # if one was given; `best` is then what the indices say
    # Actions whose `ev` is for two cards, where that of the rest is for all the hands of a total.
    two_cards_only: tuple[str, ...] = ()
    # As `ev`, but counting the dealer's blackjacks, where early surrender is chosen on those terms.
    before_peek: Mapping[str, float] | None = None

    @property
    def compared(self) -> dict[str, float]:
        """The gains that decide: for the same hands, and from the same moment of the round."""
        gains = self.before_peek or self.ev
        return {action: gains[action] for action in gains if action not in self.two_cards_only}

    @property
    def next_best(self) -> str | None:
        """The best of the other actions, if there is one."""
        others = [action for action in self.compared if action != self.best]
        return max(others, key=self.compared.__getitem__, default=None)

    @property
    def lead(self) -> float:
        """What `best` gains over `next_best`. It is negative if the indices say otherwise."""
        lead = self.compared[self.best] - self.compared[self.next_best or self.best]
        return lead if abs(lead) > _NOTHING else 0.0

    @property
    def insurance_pays(self) -> bool:
        return self.insurance is not None and self.insurance > _NOTHING


@checked
def hand(
    cards: Annotated[
        Cards | int,
        Option(
            as_given("CARDS"),
            "Your cards, such as 10 6; or a total: 16, soft 18.",
            argument=True,
            repeats=True,
        ),
    ],
    upcard: Annotated[
        Cards | int,
        Option(as_given("UPCARD"), "The dealer's card; both, in Double Exposure.", argument=True),
    ],
    *,
    rules: TableRules = STANDARD,
    true_count: TrueCount = None,
    system: CountingSystem = HI_LO,
    penetration: Penetration = USUAL_PENETRATION,
    progress: Progress = None,
) -> HandValues:
    """Return the values of some cards, or of a total such as 16 or "soft 18", against an upcard.

    In Double Exposure, give both of the dealer's cards. A `true_count` includes the cards shown;
    the values are then those of the typical shoe that `indices` uses.
    """
    rules, notes = exact_rules(rules if true_count is None else countable(rules))
    mine, dealers = cards_text(cards), cards_text(upcard)
    shown, total = _dealer_shows(dealers, rules), parse_total(mine, STANDARD_DECK, 21)
    namings = [()] if total else _namings(mine, rules)
    if not rules.infinite:
        check_held([*namings[0], *shown], rules.shoe)
    check_suits(dealers if total else f"{_JOKER.sub(' ', mine)}, {dealers}", rules.decks)
    if total:
        making(total, shoe_hands(rules))  # one that no hand makes is refused before the slow part
    table, indexed = table_of(rules), None
    start = table.starts.tolist().index(table.hands.find(shown))
    figure: _Figure
    if true_count is None:
        values, figure = perfect_play(table), lambda of_table: of_table(table)
    else:
        sweep = swept(rules, system, penetration, progress)
        column = table.columns[0][table.columns[1][start]]
        if total:
            row = ROWS[total_rows(table)[making(total, table.hands).argmax()]]
            shoe = shoe_for_cell(sweep, true_count, row, column)
        else:
            seen = np.bincount([*namings[0], *shown], minlength=11)[1:]
            shoe = shoe_for_cards(sweep, true_count, seen)
        table, variance = shoe.table, sweep.variance_at(true_count)
        values = shoe.gains(table, shoe.values, variance)
        figure = partial(shoe.figure, variance=variance)
        start = table.starts.tolist().index(table.hands.find(shown))
        indexed = indexed_chart(sweep, true_count, column)
        notes += (count_note(sweep, true_count),)
    gains = _gains(table, values, start)
    held = max(namings, key=lambda named: gains[:, table.hands.find(named)].max())
    if len(namings) > 1:
        notes += (f"Name the joker so that the hand is {card_names(held)}.",)
    if total:
        play = play_total(total, table, values, gains, start)
    else:
        index = table.hands.find(held)
        alone = (np.arange(len(table.hands)) == index) * 1.0
        play = TotalPlay(int(best_of(gains[:, index])), alone, np.isfinite(gains) * alone, (), ())
    often, index = play.often, int(play.often.argmax())
    chance, played = table.chance[:, start], table.played[:, start]
    if often @ played < 1e-12 * (often @ chance):
        raise DuelError(
            "The dealer has blackjack, so the round is over: there is no choice left.",
            field="upcard",
        )
    gains = np.where(np.isfinite(gains), gains, 0)
    ev = {
        action: float(takes @ (gain + chance - played) / (takes @ played))
        for action, takes, gain in zip(ACTIONS, play.takes, gains, strict=True)
        if takes.any()
    }
    dealt, drawn = often * (table.hands.size == 2), often * (table.hands.size > 2)
    blackjack = 1 - dealt @ table.no_blackjack[:, start] / (dealt @ chance) if dealt.any() else 0
    if table.natural[index] and rules.peek:
        ev["stand"] = float(rules.payout)
    may_surrender, early = "surrender" in ev, rules.surrender == "early"
    if may_surrender and (rules.peek or early):
        ev["surrender"] = -0.5
    insurance = float(3 * blackjack - 1) if shown == (1,) and dealt.any() else None
    if insurance is not None and true_count is not None:
        each = [sweep.insurance(true_count, cards) for cards in table.hands.held[dealt > 0]]
        insurance = float(np.average(each, weights=(dealt * chance)[dealt > 0]))
    best = ACTIONS[play.best]
    if indexed:
        best = action_by(indexed, table, index, start, ev, exact=not total)
    apart = tuple(a for a in ("double", "surrender") if drawn.any() and a in ev and a != best)
    before_peek = None
    if may_surrender and rules.peek and early and blackjack > 1e-12 and not apart:
        before_peek = {a: float(gains[ACTIONS.index(a)] @ dealt / (dealt @ chance)) for a in ev}
    return HandValues(
        rules=rules,
        cards=held,
        dealer=shown,
        total=int(table.hands.score[index]),
        soft=bool(table.hands.high_aces[index]),
        best=best,
        ev=ev,
        chances=_chances(table, values, often, start, figure),
        insurance=insurance,
        notes=(*notes, *play.notes, *play.exception_notes),
        exceptions=play.exceptions,
        true_count=true_count,
        two_cards_only=apart,
        before_peek=before_peek,
    )


def _dealer_shows(cards: str, rules: Rules) -> tuple[int, ...]:
    shown = standard_cards(cards)
    if len(shown) != 1 + rules.exposed:
        wanted = 'two cards in Double Exposure, such as "10 6"' if rules.exposed else "one card"
        raise DuelError(
            f"The dealer shows {wanted}; not {quoted(card_names(shown))}.", field="upcard"
        )
    return shown


def _namings(cards: str, rules: Rules) -> list[tuple[int, ...]]:
    """Return the hands that these cards can be: several, if there are jokers to name."""
    text, jokers = _JOKER.subn(" ", cards)
    plain = standard_cards(text)
    if jokers and not rules.jokers:
        raise DuelError(
            "There are no jokers in this shoe.",
            field="cards",
            hint="For a shoe with jokers, use " + setting("variant", "joker") + ".",
        )
    if jokers > (2 if not plain else 1):
        raise DuelError(
            "A joker is given its rank as soon as it is dealt.",
            field="cards",
            hint="Write the earlier jokers as the ranks that they were given.",
        )
    if len(plain) + jokers < 2:
        hint = f'For a total, write "hard {plain[0]}".' if plain and plain[0] > 3 else ""
        raise DuelError(
            "A hand has two cards or more, besides the dealer's upcard.", field="cards", hint=hint
        )
    named = [(*plain, *ranks) for ranks in product(range(1, 11), repeat=jokers)]
    if not (unbusted := [held for held in named if sum(held) <= 21]):
        raise DuelError(
            f"{quoted(cards)} is bust: {sum(named[0])} is past 21. There is no choice left.",
            field="cards",
        )
    return unbusted


def _gains(table: CasinoTable, values: Gains, start: int) -> Array:
    """Return gains from before the peek, as [action, hand]; −inf where it is not allowed."""
    gains = np.full((len(ACTIONS), len(table.hands)), -np.inf)
    gains[STAND] = values.stand[:, start]
    gains[HIT] = np.where(table.hands.score < 21, values.hit[:, start], -np.inf)
    gains[:, table.two] = values.first[..., start]
    return gains


def _chances(
    table: CasinoTable, values: Gains, often: Array, start: int, figure: _Figure
) -> dict[str, Chances]:
    """Return the chances to win, push and lose on standing, and on hitting where it may.

    `often` weighs hands of one total, among which a blackjack is always alone.
    """
    rules, hand, played = table.rules, often.argmax(), often @ table.played[:, start]
    if table.natural[hand]:
        tied = 0.0 if rules.peek else round(float(1 - table.no_blackjack[hand, start] / played), 15)
        chances = {"win": 1 - tied, "push": 0.0, "lose": 0.0}
        chances[{"wins": "win", "push": "push", "loses": "lose"}[rules.tied_blackjack]] += tied
        return {"stand": Chances(**chances)}
    ways: dict[str, Callable[..., Array]] = {"stand": CasinoTable.mean}
    if table.hands.score[hand] < 21:
        ways["hit"] = partial(_after_hitting, values=values)
    found = {}
    for action, mean in ways.items():
        ends = (figure(partial(mean, payoff=each)) for each in (WINS, TIES * (not rules.exposed)))
        win, push = (max(0.0, float(often @ end[:, start] / played)) for end in ends)
        found[action] = Chances(win=win, push=push, lose=max(0.0, 1 - win - push))
    return found


def _after_hitting(table: CasinoTable, payoff: Array, values: Gains) -> Array:
    """Return the mean of a payoff after hitting each hand and playing on for the most gain."""
    aim = values.stand + table.chance, values.hit + table.chance
    named_by = np.where(values.play.stand, *aim) if table.wild else None
    return table.hands.backward(table.mean(payoff), values.play.stand, table.wild, named_by)[1]
