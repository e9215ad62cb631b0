"""Casino: a table's edge and chart, the values behind a cell, and the drill."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from duel import casino
from duel.app.forms import form_of
from duel.app.request import RequestData, field_errors
from duel.casino.analyses.cell import cell_values
from duel.casino.analyses.drill import MAX_QUESTIONS, Drill
from duel.casino.analyses.questions import KEYS, PlayQuestion, Question
from duel.casino.charts import ROWS
from duel.casino.counting import SYSTEMS, parse_system
from duel.casino.table import exact_rules
from duel.core.errors import DuelError
from duel.core.options import Option, one_of, options_of
from duel.core.status import announce
from duel.game.cards import card_names
from duel.output.views import casino_drill as words
from duel.output.views.app import cell_notes, group_words
from duel.output.views.casino_chart import cut_card_words, plain_verdict
from duel.output.words import casino as layout
from duel.output.words.casino import table_words

Reply = dict[str, Any]

_INDEX_SETS = {"usual": None, "few": 6, "all": "all"}  # no text of a request may name a set
_PENETRATION = 0.75
_DRILL = options_of(Drill)
_LONGEST_ANSWER = 20


def _rules(request: RequestData) -> casino.Rules:
    """The rules, if they have a chart. Every view here needs one."""
    rules = request.rules_of(casino.Rules, "casino")
    exact_rules(rules)
    return rules


def form(request: RequestData) -> Reply:
    return form_of(casino.Rules, "casino") | {"systems": list(SYSTEMS)}


def chart(request: RequestData) -> Reply:
    found = casino.chart(rules=_rules(request))
    lines = layout.lines(found, merge=True)
    blocks = [
        {
            "kind": kind,
            "dealer": panel.kind,
            "columns": [[panel.labels[at], found.columns[c]] for at, c in enumerate(panel.columns)],
            "lines": [
                [line.label, ROWS[line.row], found.codes[line.row, panel.columns]]
                for line in lines
                if line.kind == kind
            ],
        }
        for kind in ("hard", "soft", "pair")
        for panel in layout.panels(found.columns)
    ]
    edge, meaning = plain_verdict(found)
    return {
        "edge": edge,
        "meaning": meaning,
        "has_cut_card": not found.rules.infinite,
        "rules": table_words(found.rules),
        "blocks": blocks,
        "key": layout.key(found),
        "notes": found.notes,
    }


def cut_card(request: RequestData) -> Reply:
    """What the chart earns from real shoes. They must be dealt, so it comes after the chart."""
    found = casino.money(rules=_rules(request), bet=1, hands_per_hour=100, penetration=_PENETRATION)
    return {"meaning": cut_card_words(_PENETRATION, found.player_edge, found.hourly_stderr / 100)}


def cell(request: RequestData) -> Reply:
    """What each action is worth, for each of the hands that a line of the chart stands for."""
    found = casino.chart(rules=_rules(request))
    first = _place(request, "hand", ROWS)
    column = _place(request, "dealer", found.columns)
    starts = [line.row for line in layout.lines(found, merge=True)]
    last = next((row for row in starts if row > first), len(ROWS))
    groups = cell_values(found, range(first, last), column)
    return {
        "actions": [action for action in KEYS if any(action in each.gains for each in groups)],
        "hands": [
            {
                "hand": group_words(each),
                "play": each.play,
                "values": {action: f"{100 * gain:+z.1f}" for action, gain in each.gains.items()},
            }
            for each in groups
        ],
        "notes": cell_notes(groups),
    }


def _place(request: RequestData, key: str, names: tuple[str, ...]) -> int:
    lowered = tuple(name.lower() for name in names)  # as a choice is read, an ace included
    return lowered.index(request.choice(key, lowered))


def drill(request: RequestData) -> Reply:
    """The browser keeps the seed and the earlier `answers`, and sends them with each new one."""
    rules, topic = _rules(request), request.option("topic", _DRILL["topic"])
    chosen = _INDEX_SETS[request.choice("indices", tuple(_INDEX_SETS))]
    earlier = request.text("answers", most=MAX_QUESTIONS * _LONGEST_ANSWER).split()
    if len(earlier) + ("answer" in request.data) > MAX_QUESTIONS:
        raise DuelError(f"A drill has {MAX_QUESTIONS:,} questions at most. Start again.")
    with field_errors("topic"):
        practice = Drill(
            topic,
            rules=rules,
            seed=request.option("seed", _DRILL["seed"]),
            system=parse_system(request.choice("system", tuple(SYSTEMS))),
            indices=chosen if topic == "indices" else None,
            bet=request.option("bet", _DRILL["bet"]),
            progress=lambda done, total: announce(f"Valuing shoes: {done} of {total}"),
        )
    for answer in earlier:
        practice.answer(answer)
    mark, question = None, practice.question
    if "answer" in request.data:
        if (given := question.read(request.text("answer"))) is None:
            wanted = "Choose a play." if isinstance(question, PlayQuestion) else "Type a number."
            raise DuelError(wanted, field="answer")
        marked = practice.answer(given)
        mark = {"right": marked.right, "words": words.mark_words(question, marked)}
    review = practice.review()
    return {
        "seed": review.seed,
        "answers": " ".join(marked.given for marked in review.answers),
        "task": [words.task_words(practice), *review.notes],
        "mark": mark,
        "question": _shown(practice.question),
        "answered": review.questions,
        "right": review.right,
        "cost": words.amount(review.hourly_cost),
        "basis": words.basis_words(review),
        "mistakes": words.mistake_rows(review),
    }


def _shown(question: Question) -> Reply:
    """A question without its answer."""
    play = question if isinstance(question, PlayQuestion) else None
    return {
        "setting": words.setting_words(question),
        "spoken": words.cards_words(question),
        "asking": words.asking_words(question),
        "cards": card_names(question.cards).split(),
        "dealer": card_names(play.dealer).split() if play else [],
        "choices": list(play.costs) if play else [],
    }


CONTROLS = {
    "topic": Option(one_of(strategy="The chart", count="The count", indices="Indices"), "Practise"),
    "system": Option(one_of(*SYSTEMS), "System"),
    "indices": Option(
        one_of(usual="The usual set", few="The best six", all="All of them"), "Indices"
    ),
    "bet": replace(_DRILL["bet"].option, label="Your bet"),
}
ENDPOINTS: dict[str, Callable[[RequestData], Reply]] = {
    "form": form,
    "chart": chart,
    "cut-card": cut_card,
    "cell": cell,
    "drill": drill,
}
