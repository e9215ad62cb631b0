"""My opponent: how a log was read, the player who fits it, and what beats them."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

import duel
from duel.analyses.fit import MAX_PLAYERS
from duel.app.request import RequestData, named_strategy
from duel.app.screens import screen_html
from duel.core.options import Declared, Option, as_given, one_of, options_of
from duel.game.cards import card_names
from duel.game.hands import Logged
from duel.game.rules import ORDINALS, SEAT_NAMES, Rules, seat_named
from duel.output.blocks import Table
from duel.output.views import fit as view
from duel.output.views.app import counterplay_blocks, player_blocks
from duel.output.words.common import plural, printable
from duel.reading.logs.log import read_log
from duel.reading.tables.text import NamedFile

_FIRST_HANDS = 8
_READING = {name: options_of(duel.fit)[name] for name in ("skip_bad", "eleven", "order")}


def read(request: RequestData) -> dict[str, Any]:
    """Each player's first hands, as they were understood. The busiest players come first."""
    rules = request.rules()
    with _log(request) as (path, options):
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
                "first": screen_html("opponent", [_first_hands(held, rules)]),
            }
            for name, held in busiest[:MAX_PLAYERS]
        ],
    }


def fit(request: RequestData) -> dict[str, Any]:
    rules, seat = request.rules(), request.option("seat", Declared(CONTROLS["seat"], None))
    with _log(request) as (path, options):
        player = request.text("player")
        found = duel.fit(path, player, rules=rules, seat=seat, **options)
    (fitted,) = found.players.values()
    model = named_strategy(fitted.strategy, rules, seat_named(fitted.seat))
    return {
        "strategy": fitted.strategy,
        "mySeat": fitted.reply and fitted.reply.seat,
        "verdict": view.recommendation(fitted),
        "notes": found.notes,
        "model": screen_html("opponent", player_blocks(fitted, model, rules)),
        "reply": screen_html("opponent", counterplay_blocks(fitted, rules)),
    }


@contextmanager
def _log(request: RequestData) -> Iterator[tuple[NamedFile, dict[str, Any]]]:
    """The uploaded log, and how to read it."""
    options = {name: request.option(name, declared) for name, declared in _READING.items()}
    source = "file" if "file" in request.data else "log"  # the bytes were chosen, or pasted
    with request.upload(source, f"Your {source}") as path:
        yield path, options


def _row(hand: Logged, times: int, rules: Rules) -> list[str]:
    return [
        card_names(hand.cards or (), rules.soft_cards),
        "bust" if hand.total > rules.highest else str(hand.total),
        "" if hand.seat is None else ORDINALS[hand.seat],
        hand.seen.text(rules.soft_cards),
        f"{times:,}",
    ]


def _first_hands(held: Counter[Logged], rules: Rules) -> Table:
    """Return a player's first hands, without the columns that the log does not have."""
    rows = [_row(*each, rules) for each in islice(held.items(), _FIRST_HANDS)]
    columns = zip(("cards", "total", "seat", "saw", "times"), *rows, strict=True)
    header, *kept = zip(*(column for column in columns if any(column[1:])), strict=True)
    return Table(header, kept, left=len(header) - 1, caption="The first hands, as understood")


CONTROLS = {
    **{name: declared.option for name, declared in _READING.items()},
    "seat": Option(one_of(*SEAT_NAMES), "Their seat"),
    "player": Option(as_given("NAME"), "Player"),
}
ENDPOINTS = {"read": read, "fit": fit}
