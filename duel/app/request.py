"""The one place where a request's JSON becomes values.

The library reads an unknown name as a file. So an endpoint hands it only what comes from here:
rules and strategies that are already values, and the path of an upload that we wrote ourselves.
"""

import base64
import tempfile
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, TypeVar

from duel.analyses.lineup import is_optimal, optimal
from duel.core import options
from duel.core.errors import DuelError, quoted, suggestion
from duel.core.options import Declared
from duel.game.policy import Strategy
from duel.game.rules import Rules, Seat
from duel.game.strategies import parse_name
from duel.reading.rules import presets, read_rules
from duel.reading.tables.text import NamedFile

MOST_CHARACTERS = 10_000  # in one field
MOST_UPLOAD_BYTES = 20_000_000

AnyRules = TypeVar("AnyRules")


@contextmanager
def field_errors(field: str) -> Iterator[None]:
    """Any `DuelError` from this block belongs to the field, unless it has one already."""
    try:
        yield
    except DuelError as error:
        raise error.located(field=field) from None


@dataclass(frozen=True)
class RequestData:
    """What a request asks. Each method checks one key, and a fault has that field."""

    data: Mapping[str, Any]

    def text(self, key: str, default: str = "", most: int = MOST_CHARACTERS) -> str:
        return _text(key, self.data.get(key, default), most)

    def option(self, key: str, declared: Declared) -> Any:
        """An option, read as the library declares it. It must be one that cannot name a file."""
        text = self.text(key).strip()
        return declared.option.parse(key, text) if text else declared.default

    def whole(self, key: str, least: int, most: int) -> int:
        return int(options.whole(least, most)(key, self.data.get(key)))

    def choice(self, key: str, choices: tuple[str, ...]) -> str:
        """The first choice is the default."""
        return str(options.one_of(*choices)(key, self.data.get(key, choices[0])))

    def changed_rules(self) -> Collection[str]:
        given = self.data.get("rules")
        return given.keys() if isinstance(given, Mapping) else ()

    def rules(self, key: str = "rules") -> Rules:
        return self.rules_of(Rules, "duel", key)

    def rules_of(self, kind: type[AnyRules], game: str, key: str = "rules") -> AnyRules:
        """Rules as the form gives them: a `preset`, and the text of each rule that was changed."""
        given = self.data.get(key, {})
        if not isinstance(given, Mapping):
            raise DuelError(f"{key} must be a table of rules, not {quoted(given)}.")
        typed = tuple((name, _text(name, value).strip()) for name, value in given.items())
        rules: AnyRules = _read_rules(kind, game, typed)  # type: ignore[arg-type]
        return rules

    def strategy(self, key: str, rules: Rules, seat: Seat, default: str = "optimal") -> Strategy:
        """One strategy, by any name but a file's. It may solve the game: call it in a worker."""
        with field_errors(key):
            return named_strategy(self.text(key, default), rules, seat)

    @contextmanager
    def upload(self, key: str, name: str = "Your file") -> Iterator[NamedFile]:
        """A file that was sent in base 64, under a name of ours, for the length of the block."""
        sent = self.text(key, most=2 * MOST_UPLOAD_BYTES)
        try:
            content = base64.b64decode(sent, validate=True)
        except ValueError:
            raise DuelError("The file did not arrive whole. Send it again.", field=key) from None
        if len(content) > MOST_UPLOAD_BYTES:
            raise DuelError(f"The most for a file is {MOST_UPLOAD_BYTES // 10**6} MB.", field=key)
        with tempfile.TemporaryDirectory() as folder, field_errors(key):
            path = Path(folder, "upload")
            path.write_bytes(content)
            yield NamedFile(str(path), name)


def named_strategy(name: str, rules: Rules, seat: Seat) -> Strategy:
    if is_optimal(name):
        return optimal(rules, seat)
    found = parse_name(name, rules, partial(named_strategy, rules=rules, seat=seat))
    if not found or len(found) > 1:
        raise DuelError(
            f"{quoted(name)} is not one strategy. Write a limit such as 17, a hard/soft pair such "
            "as 17/19, feel:17,1 or optimal."
        )
    return found[0]


def _text(key: str, value: object, most: int = MOST_CHARACTERS) -> str:
    if not isinstance(value, str | int | float):
        raise DuelError(f"{quoted(key)} must be text, not {quoted(value)}.", field=key)
    if len(text := str(value)) > most:
        raise DuelError(f"That is over {most:,} characters, which is the most.", field=key)
    return text


@lru_cache(maxsize=32)
def _read_rules(kind: type[Any], game: str, typed: tuple[tuple[str, str], ...]) -> Any:
    given, known = dict(typed), presets(game)
    preset = given.pop("preset", "standard")
    if preset not in known:
        raise DuelError(
            f"There is no preset {quoted(preset)}.", field="preset", hint=suggestion(preset, known)
        )
    return read_rules(kind, game, known[preset], given)
