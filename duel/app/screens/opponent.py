"""My opponent: how a log was read, the player who fits it, and what beats them."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

import duel
from duel.analyses.counter import Counterplay
from duel.analyses.fit import MAX_PLAYERS, PlayerFit
from duel.app.request import RequestData
from duel.basics.options import Declared, Option, as_given, one_of, options_of
from duel.errors import DuelError
from duel.game.cards import card_names
from duel.game.rules import Rules
from duel.game.seats import ORDINALS, SEAT_NAMES
from duel.opponents import models
from duel.opponents.checking import Observed
from duel.opponents.logged import Logged
from duel.output.web import figures
from duel.output.web.templates import charts_html
from duel.output.words import fit as words
from duel.output.words.common import plural, printable, seat_words, sentence
from duel.output.words.playbook import is_blind, rule_words
from duel.reading.logs.log import read_log
from duel.reading.tables.text import NamedFile

_FIRST_HANDS = 8
_MOST_ROWS = 40
_READING = {name: options_of(duel.fit)[name] for name in ("skip_bad", "eleven", "order")}
_NAMES = (
    "A rule such as 17 is the lowest total to stand on; 17/19 gives one for hard hands and one for "
    "soft. Optimal is the best play against a perfect opponent."
)
_HABITS = {
    models.LIMIT: "They stop at a fixed total.",
    models.PAIR: "They stop at one total on hard hands, and at another on soft ones.",
    models.SLIPS: "They stop at a fixed total, but sometimes slip.",
    models.MIXTURE: "They change their limit from hand to hand.",
    models.FEEL: "They go by feel: the higher the total, the likelier they are to stand.",
    models.SOFT_FEEL: "They go by feel, and treat soft hands differently.",
}


def read(request: RequestData) -> dict[str, Any]:
    """Each player's first hands, as they were understood. The busiest players come first."""
    rules = request.rules()
    with _log(request, rules) as (path, options):
        log = read_log(path, rules, **options)
    busiest = sorted(log.players.items(), key=lambda player: -player[1].total())
    notes = list(log.notes)
    if len(busiest) > MAX_PLAYERS:
        notes.append(f"Of {len(busiest):,} players, the {MAX_PLAYERS} with most hands are listed.")
    hands = sum(each.total() for each in log.players.values())
    skipped = f", and skipped {log.skipped:,}" if log.skipped else ""
    return {
        "summary": f"Read {plural(hands, 'hand')} of {plural(len(busiest), 'player')}{skipped}.",
        "notes": notes,
        "players": [
            {
                "name": name,
                "label": f"{printable(name) or 'No name'} ({plural(held.total(), 'hand')})",
                "first": [_row(*each, rules) for each in islice(held.items(), _FIRST_HANDS)],
            }
            for name, held in busiest[:MAX_PLAYERS]
        ],
    }


def fit(request: RequestData) -> dict[str, Any]:
    rules, seat = request.rules(), request.option("seat", Declared(CONTROLS["seat"], None))
    with _log(request, rules) as (path, options):
        player = request.text("player")
        found = duel.fit(path, player, rules=rules, seat=seat, **options)
    (fitted,) = found.players.values()
    enough = fitted.hands >= words.FEWEST_FOR_TABLES
    who = f"{printable(fitted.player) or 'The player'}{seat_words(rules, fitted.seat)}"
    return {
        "who": f"{who}, from {plural(fitted.hands, 'hand')}",
        "strategy": fitted.strategy,
        "mySeat": fitted.reply and fitted.reply.seat,
        "verdict": words.recommendation(fitted, rules),
        "warnings": fitted.notes,
        "notes": found.notes,
        "model": _model(fitted) if enough else None,
        "reply": _reply(fitted.reply, rules) if enough and fitted.reply else None,
    }


@contextmanager
def _log(request: RequestData, rules: Rules) -> Iterator[tuple[NamedFile, dict[str, Any]]]:
    """The uploaded log, and how to read it."""
    if rules.players > 2:
        raise DuelError("A log is fitted for two players. Choose two.", field="players")
    options = {name: request.option(name, declared) for name, declared in _READING.items()}
    source = "file" if "file" in request.data else "log"  # the bytes were chosen, or pasted
    with request.upload(source) as path:
        yield path, options


def _row(hand: Logged, times: int, rules: Rules) -> list[str]:
    return [
        card_names(hand.cards or (), rules.soft_cards),
        "bust" if hand.total > rules.target else str(hand.total),
        "" if hand.seat is None else ORDINALS[hand.seat],
        hand.seen.text(rules.soft_cards),
        f"{times:,}",
    ]


def _model(fitted: PlayerFit) -> dict[str, Any]:
    return {
        "habit": _HABITS[fitted.models[0].family] if fitted.fits else "No simple habit fits them.",
        "parameters": [[name, words.range_words(e)] for name, e in fitted.parameters.items()],
        "models": [[m.family, m.strategy or "ruled out", f"{m.chance:.0%}"] for m in fitted.models],
        "choices": _observed(fitted.choices),
        "totals": _observed(fitted.totals),
    }


def _observed(rows: tuple[Observed, ...]) -> list[dict[str, Any]]:
    return [
        {
            "total": words.spot_name(row),
            "count": f"{row.times:,} of {row.of:,}",
            "share": row.times / row.of,
            "model": row.fitted,
        }
        for row in rows[:: len(rows) // (_MOST_ROWS + 1) + 1]
    ]


def _reply(reply: Counterplay, rules: Rules) -> dict[str, Any]:
    book, solved = reply.strategy, reply.optimal_edge is not None
    options = [
        ("the full reply", reply.edge, reply.risk),
        (f"the simple rule {reply.simple}", reply.simple_edge, reply.simple_risk),
        (reply.baseline, reply.baseline_edge, 0 if solved else None),
    ][not solved :]  # where nothing was solved, the reply is the simple rule
    rule = rule_words(book.rule, rules) if is_blind(book) else "go by what you see"
    gain = f"{words.edge_words(reply.gain.value)} a hand over {reply.baseline}"
    chart = figures.chart(book, rules)
    cut = chart.sampled or chart.exception_count > len(chart.exceptions)
    # Left as it is, a chart that was cut names the command for the solved game's.
    chart = chart._replace(sampled=False, exception_count=len(chart.exceptions))
    return {
        "rule": sentence(f"the reply{seat_words(rules, reply.seat)}: {rule}"),
        "gain": f"It gains {gain} (95%: {words.interval_words(reply.gain)}).",
        "names": _NAMES,
        "options": [
            [
                name,
                words.edge_words(edge.value),
                words.interval_words(edge),
                "" if risk is None else f"{risk:z.2%}",
            ]
            for name, edge, risk in options
        ],
        "chart": charts_html([chart], rules),
        "chartNote": "That is only part of the chart. Advise covers every hand." * cut,
    }


CONTROLS = {
    **{name: declared.option for name, declared in _READING.items()},
    "seat": Option(one_of(*SEAT_NAMES), "Their seat"),
    "player": Option(as_given("NAME"), "Player"),
}
ENDPOINTS = {"read": read, "fit": fit}
