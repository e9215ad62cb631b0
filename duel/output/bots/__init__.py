"""A strategy as a file for another program: its table, alone or inside a module that reads it."""

import json
import textwrap
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from typing import Annotated

from duel.analyses.bot import Bot, BotTable, bot_table, make_bot
from duel.analyses.options import STANDARD, GameRules, OneStrategy, SeatName
from duel.core.options import Option, checked, output_file, share
from duel.core.writing import write_file
from duel.game.policy import Strategy
from duel.game.rules import Rules, seat_named
from duel.output.documents import fields_of, json_text
from duel.output.publishing import without_folders
from duel.output.words.common import rules_words

# Extension → the module to fill in, and what starts a comment in it.
_MODULES = {".py": ("bot.py.txt", "#"), **dict.fromkeys((".js", ".mjs", ".cjs"), ("bot.js", "//"))}
_ES_MODULE = (
    'This is an ES module: load it with import, or <script type="module">. Node needs the name to '
    'end in .mjs, or "type": "module" in package.json. For require(), export it again as .cjs.'
)
_COMMON_JS = "This is a CommonJS module: Node loads it with require() or with import."
_HOW_TO_LOAD = {".js": _ES_MODULE, ".mjs": _ES_MODULE, ".cjs": _COMMON_JS}
EXTENSIONS = (".json", *_MODULES)
_WIDTH = 100
_LARGE = 1_000_000  # bytes
_MOST_LAID_OUT = 2_000  # items; a longer list stays on one line, with no spaces


@checked
def export(
    strategy: OneStrategy,
    out: Annotated[
        Path | None,
        Option(output_file(*EXTENSIONS), "A table (.json), or a module (.py, .js, .mjs, .cjs)."),
    ] = None,
    *,
    seat: SeatName = "first",
    loses: Annotated[
        float | None,
        Option(share(0, 0.999), "Make enough mistakes to give up this edge, such as 5%."),
    ] = None,
    rules: GameRules = STANDARD,
) -> Bot:
    """Write a strategy as a table (.json) or a module (.py, .js, .mjs, .cjs), with its strength.

    With `loses`, it slips often enough to give up that much edge against `optimal`. With no `out`,
    nothing is written.
    """
    bot, play = make_bot(strategy, rules, seat, loses, to_ship=out is not None)
    if out is None:
        return bot
    write_file(out, bot_text(bot, play, out.suffix.lower()))
    return replace(bot, file=str(out), notes=(*bot.notes, *_size_notes(out), *_loading_notes(out)))


def bot_text(bot: Bot, play: Strategy, extension: str) -> str:
    """Return what a bot's file holds."""
    table = bot_table(play, bot.rules, seat_named(bot.seat, bot.rules.players))
    table["strategy"] = without_folders(table["strategy"])
    if extension in _MODULES:
        return _module(bot, table, extension)
    keys = json.loads(json_text(fields_of(bot.rules)))
    return _laid_out({"rules": keys, "edge": bot.edge, **table}) + "\n"


def _loading_notes(path: Path) -> tuple[str, ...]:
    note = "It is an ES module, for import. For require(), end the file's name in .cjs."
    return (note,) * (path.suffix.lower() == ".js")


def _size_notes(path: Path) -> tuple[str, ...]:
    size = path.stat().st_size
    return (f"The file is large: {size / 1e6:,.1f} MB.",) * (size >= _LARGE)


def _module(bot: Bot, table: BotTable, extension: str) -> str:
    """The name of the strategy is the user's text, so it goes only in the table, as JSON."""
    template, comment = _MODULES[extension]
    edge = "" if bot.edge is None else f" Its edge against optimal play is {bot.edge:+z.2%}."
    paragraphs = [
        f"A bot for the {bot.seat} seat, written by duel export.{edge}",
        rules_words(bot.rules),
        _HOW_TO_LOAD.get(extension, ""),
        _how_to_say_what_is_seen(table, bot.rules),
    ]
    header = f"\n{comment}\n".join(
        textwrap.indent(textwrap.fill(text, _WIDTH - 3), f"{comment} ")
        for text in paragraphs
        if text
    )
    if template.startswith("bot.py"):
        header = header.replace('"bust": true', '"bust": True').replace('": false', '": False')
    source = files(__name__).joinpath(template).read_text(encoding="utf-8")
    if extension == ".cjs":
        source = source.replace("export function", "function")
        source += "module.exports = { standChance };\n"
    return source.replace("@HEADER@", header).replace("@TABLE@", _laid_out(table))


def _how_to_say_what_is_seen(table: BotTable, rules: Rules) -> str:
    if rules.race_to:
        return (
            "Give the banked scores, this bot's first: stand_chance(cards, scores=(40, 62)) in "
            "Python, or standChance(cards, {scores: [40, 62]}) in JavaScript."
        )
    if table["needs_moves"]:
        return (
            'Give `seen` as {"theirs": [5, 3], "moves": "hhs"}: the other player\'s face-up cards '
            "in the order dealt, and both players' moves since the deal, h for a hit and s for a "
            "stand. Count a stand that the rules forced."
        )
    if not table["looks_at"]:
        return "This bot looks only at its own cards, so leave out `seen`."
    if rules.players > 2:
        return (
            'Give `seen` as {"total": 9, "holders": 2}: the best total of the earlier seats, and '
            'how many of them hold it. If they all bust, give {"bust": true}.'
        )
    if rules.in_turns:
        return 'Give `seen` as {"theirs": [5, 3]}: the other player\'s face-up cards.'
    example = {"bust": False, "size": 2, "total": 9, "cards": [4, 5]}
    shown = json.dumps({field: example[field] for field in table["looks_at"]})
    if table["looks_at"] != ["size"]:
        shown += ', or {"bust": true}'
    return (
        f"Give `seen` as what the first player's finished hand shows: {shown}. Or give that whole "
        'hand, as {"cards": [4, 5]}: the bot looks only at what the rules show.'
    )


def _laid_out(value: object, indent: str = "") -> str:
    """JSON in ASCII, with a list or an object broken into lines only if it does not fit on one."""
    text, inner = json.dumps(value).replace("<", "\\u003c"), f"{indent}  "  # safe in a <script>
    if not isinstance(value, dict | list) or len(text) + len(indent) < _WIDTH:
        return text
    if len(value) > _MOST_LAID_OUT and isinstance(value, list):
        return json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")
    if isinstance(value, list):
        items = [_laid_out(item, inner) for item in value]
    else:
        items = [f"{json.dumps(key)}: {_laid_out(item, inner)}" for key, item in value.items()]
    lines = items[:1]
    for item in items[1:]:
        joined = f"{lines[-1]}, {item}"
        lines[-1:] = [joined] if len(inner + joined) < _WIDTH else [lines[-1], item]
    return f"{text[0]}\n{inner}" + f",\n{inner}".join(lines) + f"\n{indent}{text[-1]}"
