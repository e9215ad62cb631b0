"""A computed strategy in words: its rule and its exceptions."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from itertools import groupby, islice
from typing import TYPE_CHECKING, Any, NamedTuple

from duel.game.cards import Points, points_between, spans
from duel.game.charts import Row, Totals
from duel.game.hands import NOTHING, Seen
from duel.game.rules import Rules
from duel.output.words.common import how_often, percent
from duel.output.words.strategies import pace_words

if TYPE_CHECKING:
    from duel.engines.solver.charting import Playbook

LEAST_WORTH = 5e-10  # less is shown as nothing


def by_total(rule: Sequence[Row], rules: Rules) -> dict[bool, dict[Points, float]]:
    """The rule for one sight, as soft or not → total → chance of standing."""
    chances: dict[bool, dict[Points, float]] = {}
    for row in rule:
        assert isinstance(row.hand, Totals)
        totals = points_between(row.hand.low, row.hand.high, rules.step)
        chances.setdefault(bool(row.hand.soft), {}).update(dict.fromkeys(totals, row.stand))
    return chances


def by_sight(playbook: Playbook) -> dict[Seen, list[Row]]:
    """The rows of the rule, for each thing that can be seen."""
    return {seen: list(rows) for seen, rows in groupby(playbook.rule, lambda row: row.seen)}


def is_blind(book: Playbook) -> bool:
    """Whether the rule makes no use of anything seen."""
    return all(row.seen == NOTHING for row in book.rule)


def face_up_words(sights: Sequence[Seen], rules: Rules) -> str:
    """What the other player shows in a game of turns: "nothing, 2 to 5", "over 21, soft 19"."""
    totals = [seen.total for seen in sights if seen.total and not seen.soft]
    soft = [seen.total for seen in sights if seen.total and seen.soft]
    parts = [
        "nothing" * any(seen.total == 0 for seen in sights),
        spans(totals, rules.step) if totals else "",
        f"over {rules.highest}" * any(bool(seen.bust) for seen in sights),
        f"soft {spans(soft, rules.step)}" if soft else "",
    ]
    return ", ".join(filter(None, parts))


def rule_words(rule: Sequence[Row], rules: Rules, shown_total: Points | None = None) -> str:
    """The rule for one sight: "stand on hard 17 or more and on soft 19 or more"."""
    kinds = by_total(rule, rules)
    if all(row.stand == 1 for row in rule):
        return "stand at once"
    for lead, goal in ((rules.step, "beat"), (0, "match")) if shown_total else ():
        if all(c == (t >= (shown_total or 0) + lead) for k in kinds.values() for t, c in k.items()):
            return f"draw until you {goal} that total"
    sure, mixed = [], []
    for soft, chances in kinds.items():
        kind = ("soft " if soft else "hard ") if len(kinds) > 1 else ""
        standing = [total for total, chance in chances.items() if chance == 1]
        if standing:
            onwards = len(standing) > 1 and standing == list(chances)[-len(standing) :]
            totals = f"{standing[0]} or more" if onwards else spans(standing, rules.step)
            sure.append(f"on {kind}{totals}")
        mixed += [f"; on {kind}{t}, {action_words(c)}" for t, c in chances.items() if 0 < c < 1]
    return (f"stand {' and '.join(sure)}" if sure else "keep drawing") + "".join(mixed)


def book_words(book: Playbook, rules: Rules) -> str:
    """The rule of a playbook that makes no use of another's hand."""
    if not book.guide:
        return rule_words(book.rule, rules)
    return pace_words(book.guide.rule_of_thumb, rules, book.seat)


def stop_alike(books: Sequence[Playbook]) -> bool:
    """Whether these playbooks go by scores, and stop on the same totals at all of them."""
    stops = [book.guide.stops.tobytes() for book in books if book.guide]
    return len(stops) > 1 == len(set(stops))


def stop_words(stops: Any, rules: Rules) -> str:
    """A hard and a soft limit, given in steps, such as "17/19"."""
    hard, soft = (rules.points(steps) for steps in stops.tolist())
    return f"{hard}/{soft}" if rules.soft_cards else str(hard)


LIMITS_FALL_SHORT = "Limits are far from best play, which goes by what a player sees."
STOPS_KEY = (
    "Best play need not be a limit: it may count cards, or draw again on a higher total. This is "
    "the limit that it comes nearest to."
)


def action_words(stand: float) -> str:
    if stand in (0, 1):
        return "stand" if stand else "hit"
    return f"stand in {how_often(stand)}" if stand <= 0.5 else f"hit in {how_often(1 - stand)}"


def sight_rules(playbook: Playbook, rules: Rules) -> list[tuple[str, str]]:
    """Pairs of what was seen and what to do then, in words.

    Sights that are played alike share a pair, if they differ only in the total; or where no total
    is seen, in the number of cards.
    """
    sights = by_sight(playbook)
    if rules.in_turns:
        runs = groupby(sights, lambda seen: rule_words(sights[seen], rules))
        return [(face_up_words(list(run), rules), words) for words, run in runs]
    if any(seen.cards for seen in sights):
        # One hand stands for each total; the others differ only in the cards that they remove.
        shortest = {seen.total: seen for seen in sorted(sights, key=lambda seen: -(seen.size or 0))}
        sights = {seen: rule for seen, rule in sights.items() if shortest[seen.total] == seen}
    fact = "total" if any(seen.total for seen in sights) else "size"
    alike: dict[tuple[Seen, str], list[Seen]] = {}
    for seen, rule in sights.items():
        rest = seen._replace(total=None) if fact == "total" else seen._replace(size=None)
        alike.setdefault((rest, rule_words(rule, rules, seen.total)), []).append(seen)
    return [(_sights_text(same, fact, rules), words) for (_, words), same in alike.items()]


def _sights_text(sights: Sequence[Seen], fact: str, rules: Rules) -> str:
    """Sights that differ only in one fact, such as "no bust, 2 to 8 cards"."""
    last = max(sights, key=lambda seen: getattr(seen, fact) or 0)
    text, numbers = last.text(rules.soft_cards), [getattr(seen, fact) or 0 for seen in sights]
    if len(sights) == 1:
        return text
    return text.replace(str(max(numbers)), spans(numbers, rules.step if fact == "total" else 1), 1)


def distinct_playbooks(playbooks: Mapping[Any, Playbook] | None, rules: Rules) -> list[Playbook]:
    """The playbook of each seat, or one for all where the seats are alike."""
    return list((playbooks or {}).values())[: 1 if rules.symmetric else None]


class ExceptionLine(NamedTuple):
    """An exact hand that is played otherwise than its total, as the cells of a table."""

    seen: str  # empty if nothing was seen
    cards: str
    total: str
    action: str
    worth: float
    mixed: bool

    def worth_words(self, dash: str) -> str:
        """The worth in per cent, over all hands, or `dash` for a mixed choice."""
        return dash if self.mixed else percent(self.worth * (self.worth >= LEAST_WORTH), True)


def worth_meaning(playbook: Playbook) -> str:
    goal = "edge a hand" if playbook.worth_in == "stakes" else "chance of winning"
    return f"what each adds to the {goal}"


def exception_lines(
    playbook: Playbook, rules: Rules, most: int | None, least_worth: float = -math.inf
) -> list[ExceptionLine]:
    """The first exceptions in order of worth, among those worth `least_worth` or more."""
    kept = (each for each in playbook.exceptions if each.worth >= least_worth)
    return [
        ExceptionLine(
            seen=each.row.seen.text(rules.soft_cards),
            cards=each.row.hand_text(rules.soft_cards),
            total=str(each.total),
            action=action_words(each.row.stand),
            worth=each.worth,
            mixed=0 < each.row.stand < 1,
        )
        for each in islice(kept, most)
    ]
