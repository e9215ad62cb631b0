"""Presets and rules, listed or printed as TOML."""

from dataclasses import fields
from typing import Any

from duel.output.terminal import json_text, say, show_table, write
from duel.output.words import toml_value
from duel.reading.rules import Source, preset_named, presets


def list_presets(game: str, as_json: bool) -> None:
    # A preset's first line says what it is.
    about = {
        name: path.read_text("utf-8").partition("\n")[0].removeprefix("# ")
        for name, path in presets(game).items()
    }
    if as_json:
        write(json_text({"presets": about}))
        return
    show_table(["preset", "what it is"], list(about.items()), left=2)
    command = "duel rules" if game == "duel" else f"duel {game} rules"
    say("", f"Use one with --rules NAME. Print it with: {command} NAME")


def print_rules(rules: Any, game: str, source: Source, overridden: bool, as_json: bool) -> None:
    """A preset as it is written, and other rules with every key that is set."""
    values = {field.name: getattr(rules, field.name) for field in fields(rules)}
    preset = preset_named(source, game)
    if as_json:
        write(json_text(values))
    elif preset and not overridden:
        write(preset.read_text("utf-8"))
    else:
        write("".join(f"{k} = {toml_value(v)}\n" for k, v in values.items() if v is not None))
