"""The casino's rules and charts in words, and how a chart is laid out."""

from collections import Counter
from collections.abc import Container, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from duel.casino.analyses.chart import BasicStrategy
from duel.casino.charts import ROWS, TOTAL_ROWS
from duel.casino.rules import JOKERS, Rules
from duel.core.messages import note, setting
from duel.output.blocks import CellGrid
from duel.output.words.common import plural

# A casino table's rules in a player's words, and what several of its views say.

_PHRASES: dict[str, dict[Any, str]] = {
    "h17": {False: "dealer stands on soft 17", True: "dealer hits soft 17"},
    "double": {
        "any": "double on any two cards",
        "9-11": "double on 9 to 11 only (aces as 1)",
        "10-11": "double on 10 or 11 only (aces as 1)",
    },
    "das": {False: "no double after a split", True: "double after a split"},
    "resplit_aces": {False: "no resplitting aces", True: "resplit aces"},
    "hit_split_aces": {False: "one card to a split ace", True: "hit split aces"},
    "surrender": {"none": "no surrender", "late": "late surrender", "early": "early surrender"},
    "peek": {False: "no peek for blackjack", True: "dealer peeks for blackjack"},
    "tied_blackjack": {
        "push": "a tied blackjack pushes",
        "wins": "a tied blackjack wins",
        "loses": "a tied blackjack loses",
    },
}
_VARIANTS = {
    "standard": "Rules",
    "double-exposure": "Double Exposure (both dealer cards show, and the dealer wins ties)",
    "joker": f"Joker blackjack ({JOKERS} wild jokers in each deck, for the player only)",
}
_ENDS = (*TOTAL_ROWS, "blackjack", "bust", "joker")
_MOST_INDICES = 22


def table_rule_words(rule: str, value: Any) -> str:
    """One key of the rules with its value: "dealer hits soft 17"."""
    if rule == "decks":
        return "infinite deck" if value == "inf" else plural(value, "deck")
    if rule == "split_hands":
        limit = "without limit" if value == "inf" else f"to {value} hands"
        return "no splitting" if value == 1 else f"split {limit}"
    if rule == "blackjack":
        return f"blackjack pays {value}"
    return _PHRASES[rule][value]


def table_words(rules: Rules) -> str:
    """A sentence with every rule that bears on the game."""
    splits = rules.most_hands(2)
    bears = {
        "decks": True,
        "h17": True,
        "blackjack": True,
        "tied_blackjack": rules.exposed or rules.tied_blackjack != "push",
        "double": True,
        "das": splits > 1,
        "split_hands": True,
        "resplit_aces": splits > 2,
        "hit_split_aces": splits > 1,
        "surrender": True,
        "peek": not rules.exposed,
    }
    values = vars(rules) | {"blackjack": "{}:{}".format(*rules.payout.as_integer_ratio())}
    phrases = ", ".join(table_rule_words(rule, values[rule]) for rule in bears if bears[rule])
    return f"{_VARIANTS[rules.variant]}: {phrases}.{removed_words(rules)}"


def removed_words(rules: Rules) -> str:
    gone = Counter(str(rules.removed).split())
    cards = ", ".join(card + f" ({copies} times)" * (copies > 1) for card, copies in gone.items())
    return f" Gone from the shoe: {cards}." if gone else ""


def edge_words(house_edge: float) -> str:
    """A clause: "the house edge is 0.4029% of the first bet"."""
    ahead = ", so the player is ahead" if house_edge < 0 else ""
    return f"the house edge is {house_edge:.4%} of the first bet{ahead}"


def chance_cell(chance: float) -> str:
    """Per cent without the sign, and a dash for what cannot happen."""
    return f"{chance * 100:.2f}" if chance > 1e-14 else "-"


def step_grid(
    corner: str, chances: Mapping[str, Mapping[str, float]], caption: str = ""
) -> CellGrid:
    """A column for each start, and a row for each total that any of them reaches."""
    ends = [end for end in _ENDS if any(each.get(end) for each in chances.values())]
    cells = [[chance_cell(each.get(end, 0)) for each in chances.values()] for end in ends]
    return CellGrid(ends, list(chances), cells, corner, caption)


SCORE_MEANING = (
    "SCORE is the win in 100 rounds for a bankroll of 10,000, bet to grow fastest. N0 is how long "
    "the expected win takes to reach one standard deviation."
)


def score_words(score: float | None, stderr: float | None, n0: float | None) -> str:
    if score is None:
        return ""
    error = f" (standard error {stderr:,.1f})" if stderr and stderr > 0 else ""
    return f"The SCORE is {score:,.1f}{error}, and N0 is {n0:,.0f} rounds. {SCORE_MEANING}"


RUNNING_INDICES = "Indices by the running count, with a chart's codes:"


def running_index_lines(indices: Mapping[str, float]) -> list[str]:
    lines = [f"{play} {count:+g}" for play, count in indices.items()]
    if (more := len(lines) - _MOST_INDICES) > 0:
        lines[_MOST_INDICES:] = [note(f"And {more} more.", setting("json") + " lists the rest.")]
    return lines


# How a casino chart is laid out, alike in the terminal and on paper.

MEANINGS = {
    "H": "hit",
    "S": "stand",
    "D": "double, or else hit",
    "DS": "double, or else stand",
    "P": "split",
    "R": "surrender, or else hit",
    "RS": "surrender, or else stand",
    "RP": "surrender, or else split",
}


class ShownRow(NamedTuple):
    kind: str  # "hard", "soft" or "pair"
    label: str  # "16", or "13-16" for several rows
    row: int  # of ROWS: the first that it stands for


class Panel(NamedTuple):
    kind: str  # of the dealer's total: "hard" or "soft"; or "" for upcards
    labels: list[str]
    columns: list[int]


def lines(result: BasicStrategy, merge: bool, apart: Container[int] = ()) -> list[ShownRow]:
    """The rows to show. Neighbouring totals that play alike can be merged, unless kept `apart`."""

    def likeness(row: int) -> tuple[str, object]:
        kind = ROWS[row].split()[0]
        merges = merge and kind != "pair" and row not in apart
        return kind, result.codes[row].tolist() if merges else row

    found = []
    shown = ROWS if result.stand is None else TOTAL_ROWS
    for (kind, _), run in groupby(range(len(shown)), likeness):
        rows = list(run)
        ends = dict.fromkeys(ROWS[row].split()[1] for row in (rows[0], rows[-1]))
        found.append(ShownRow(kind, "-".join(ends), rows[0]))
    return found


def panels(columns: Sequence[str]) -> list[Panel]:
    """The upcards; or in Double Exposure, the dealer's hard totals and then the soft ones."""
    found: dict[str, Panel] = {}
    for index, name in enumerate(columns):
        kind, _, label = name.rpartition(" ")
        panel = found.setdefault(kind, Panel(kind, [], []))
        panel.labels.append(label)
        panel.columns.append(index)
    return list(found.values())


def key(result: BasicStrategy) -> dict[str, str]:
    """The codes that this chart uses, and what they mean."""
    return {code: meaning for code, meaning in MEANINGS.items() if (result.codes == code).any()}
