"""Hands a command's result to `output`. Text, and with it rich, loads only if it is printed."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import typer

from duel.basics.status import announce
from duel.cli.registering import RuleFlags
from duel.errors import INTERRUPTED, DuelError
from duel.output import files
from duel.output.documents import document, json_text
from duel.output.streams import write
from duel.output.words.common import toml_value
from duel.reading.rules import preset_named, preset_summaries


def present(
    result: object,
    as_json: bool,
    *details: object,
    save: Path | None = None,
    plot: Path | None = None,
) -> None:
    """Write the files that were asked for, then print. `details` go to the picture and the text."""
    write_files(result, *details, save=save, plot=plot)
    if as_json:
        write(json_text(document(result)))
    else:
        from duel.output.text import show

        show(result, *details)


def write_files(
    result: object, *details: object, save: Path | None = None, plot: Path | None = None
) -> None:
    if save:
        files.save(result, save)
    if plot:
        from duel.output.plots import draw

        draw(result, plot, *details)


def present_long_run(result: object, as_json: bool, plot: Path | None) -> None:
    """Print first, so that a picture that fails does not lose hours of dealing."""
    present(result, as_json)
    announce("")  # printing ended the status line
    write_files(result, plot=plot)


def exit_after(interrupted: bool, agrees: bool | None = True) -> None:
    """End the command with a failure, if the cards dealt disagreed or were stopped."""
    if agrees is not None and not agrees:
        raise typer.Exit(1)
    if interrupted:
        raise typer.Exit(INTERRUPTED)


def present_rules(
    game: str, load: Callable[..., Any], flags: RuleFlags, name: str | None, as_json: bool
) -> None:
    """Print a preset as it is written, or other rules with every key; or list the presets."""
    if name and flags.source:
        raise DuelError("Name the rules once: as the argument, or with --rules.")
    source = name or flags.source
    if source is None and not flags.overrides:
        _list_presets(game, as_json)
        return
    keys, preset = document(load(source, **flags.overrides)), preset_named(source, game)
    if as_json:
        write(json_text(keys))
    elif preset and not flags.overrides:
        write(preset.read_text("utf-8"))
    else:
        write("".join(f"{k} = {toml_value(v)}\n" for k, v in keys.items() if v is not None))


def _list_presets(game: str, as_json: bool) -> None:
    summaries = preset_summaries(game)
    if as_json:
        write(json_text({"presets": summaries}))
    else:
        from duel.output.text.design import show_presets

        show_presets(summaries, game)
