"""Rules from a TOML file or a preset. The casino's rules are read in the same way."""

import os
import re
from collections.abc import Collection, Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any, TypeVar

from duel.core.errors import DuelError, Place, quoted, suggestion
from duel.core.messages import Command, Hint, Setting, Terms, worded
from duel.core.options import Option, Parser, refusal
from duel.game.rules import Rules

AnyRules = TypeVar("AnyRules")
Source = str | os.PathLike[str] | None

_PACKAGE = Path(__file__).parents[1]
_PRESETS = {"duel": "game/presets", "casino": "casino/presets"}
_MOST_BYTES = 1_000_000


def load_rules(source: Source = None, /, **overrides: object) -> Rules:
    """The rules in a TOML file or a preset, with some keys overridden."""
    return read_rules(Rules, "duel", source, overrides)


def rules_option(kind: type[Any], game: str) -> Option:
    """Return the option that takes rules of this class, a rules file or a preset."""

    def read(name: str, given: Any) -> Any:
        if isinstance(given, str | os.PathLike):
            return read_rules(kind, game, given, {})
        if not isinstance(given, kind):
            package = "duel" if game == "duel" else f"duel.{game}"
            raise refusal(name, f"a {package}.Rules, a preset or a rules file", given)
        return given

    return Option(Parser(read, "FILE|PRESET"), "A rules file, or a preset.")


def presets(game: str) -> dict[str, Path]:
    """Return the file of each preset of "duel" or "casino", by its name."""
    folder = _PACKAGE / _PRESETS[game]
    return {path.stem: path for path in sorted(folder.glob("*.toml"), key=lambda path: path.stem)}


def preset_summaries(game: str) -> dict[str, str]:
    """What each preset is, by its name. The first line of its file says so."""
    return {
        name: path.read_text("utf-8").partition("\n")[0].removeprefix("# ")
        for name, path in presets(game).items()
    }


def preset_named(source: Source, game: str) -> Path | None:
    """The preset that is meant, unless there is a file of that very name."""
    if not isinstance(source, str) or os.path.isfile(source):
        return None
    return presets(game).get(source.strip().lower().replace("_", "-"))


def read_rules(
    kind: type[AnyRules], game: str, source: Source, overrides: Mapping[str, object]
) -> AnyRules:
    """Return rules of this class from a file or a preset. A fault is named with its line."""
    keys = [field.name for field in fields(kind)]  # type: ignore[arg-type]
    for key in overrides.keys() - keys:
        raise DuelError(f"Unknown rule {quoted(key)}.", hint=suggestion(key, keys))
    if source is None:
        return kind(**overrides)
    if not isinstance(source, str | os.PathLike) or source == "":
        raise DuelError(f"Name a rules file or a preset, not {quoted(source)}.")
    name = os.fspath(source)
    path = preset_named(source, game) or Path(source)
    if not os.path.exists(path) and not path.suffix:
        raise DuelError(
            f"{quoted(name)} is no file and no preset.", hint=suggestion(name, presets(game))
        )
    text = _text_of(path)
    values, lines = {}, {}
    for written, value in _parsed(text, name).items():
        key = re.sub(r"[-\s]", "_", written.lower())
        lines[key] = _line_of(written, text)
        where = Place(name, lines[key])
        if key not in keys:
            raise DuelError(
                f"unknown key {quoted(written)}.", where=where, hint=suggestion(key, keys)
            )
        if key in values:
            raise DuelError(f"{key} is given twice.", where=where)
        values[key] = value
    try:
        return kind(**{**values, **overrides})
    except DuelError as error:
        named = settings_named(error)
        if overrides and (not overrides.keys().isdisjoint(named[:1]) or _is_sound(kind, values)):
            raise  # the file is not at fault
        line = next((lines[key] for key in named if key in lines), None)
        text = worded(error.message, _FileTerms(keys))
        raise DuelError(text, field=error.field, where=Place(name, line)) from None


def settings_named(error: DuelError) -> list[str]:
    """Return an error's field, then each option or rule that its text and its hints name."""
    parts = (
        each
        for part in error.message.parts
        for each in (part.text.parts if isinstance(part, Hint) else [part])
    )
    named = [error.field, *(part.name for part in parts if isinstance(part, Setting))]
    return [name for name in named if name]


def _is_sound(kind: type[Any], values: Mapping[str, object]) -> bool:
    try:
        kind(**values)
    except DuelError:
        return False
    return True


class _FileTerms(Terms):
    """Names a rule as a rules file does: max_cards = 5."""

    def __init__(self, keys: Collection[str]) -> None:
        self._keys = keys

    def offers(self, part: Setting | Command) -> bool:
        return isinstance(part, Setting) and part.name in self._keys

    def setting(self, name: str, value: object) -> str:
        import json  # its strings, numbers and lists are TOML's too

        return name if value is None else f"{name} = {json.dumps(value, default=str)}"


def _text_of(path: Path) -> str:
    if path.parent.name == "presets" and _PACKAGE in path.parents:
        return path.read_text("utf-8")  # our own files, whose encoding is known
    from duel.reading.tables.text import decoded, read_bytes, source_name

    data = read_bytes(path, _MOST_BYTES)
    # Every key is optional, so a blank file holds the default rules.
    return decoded(source_name(path), data, may_be_blank=True).lines().read()


def _parsed(text: str, name: str) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(text.translate(str.maketrans("“”‘’\xa0", "\"\"'' ")))
    except (ValueError, RecursionError) as error:
        raise DuelError(
            f"it is not valid TOML: {error}.",
            where=Place(name),
            hint='Its lines look like target = 21 or tie = "second".',
        ) from None


def _line_of(key: str, text: str) -> int | None:
    found = re.search(rf"^[ \t\[\"']*{re.escape(key)}[\"']?[ \t]*[=.\]]", text, re.MULTILINE)
    return text.count("\n", 0, found.start()) + 1 if found else None
