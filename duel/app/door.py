"""The one place where a request's JSON becomes values.

The library reads an unknown name as a file. So an endpoint hands it only what comes from here:
rules and strategies that are already values, and the path of an upload that we wrote ourselves.
"""

import base64
import re
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, fields
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, TypeVar

from duel.analyses.lineup import is_optimal, optimal
from duel.basics import options
from duel.errors import DuelError, quoted, suggestion
from duel.game.rules import Rules
from duel.game.seats import Seat
from duel.reading.rules import presets, read_rules
from duel.strategies.names import parse_name
from duel.strategies.policy import Strategy

MOST_CHARACTERS = 10_000  # in one field
MOST_UPLOAD_BYTES = 20_000_000

AnyRules = TypeVar("AnyRules")


class FieldError(DuelError):
    """Bad input, with the name of the control that the page shows it beside."""

    def __init__(self, message: str, field: str = "") -> None:
        super().__init__(message)
        self.field = field


@contextmanager
def blaming(field: str) -> Iterator[None]:
    """Any `DuelError` from this block belongs to the field, unless it has one already."""
    try:
        yield
    except DuelError as error:
        raise FieldError(str(error), getattr(error, "field", "") or field) from None


@dataclass(frozen=True)
class Asked:
    """What a request asks. Each method checks one key, and blames the field of that name."""

    data: Mapping[str, Any]

    def text(self, key: str, default: str = "", most: int = MOST_CHARACTERS) -> str:
        return _text(key, self.data.get(key, default), most)

    def whole(self, key: str, least: int, most: int, default: int | None = None) -> int:
        with blaming(key):
            return int(options.whole(least, most)(key, self.data.get(key, default)))

    def flag(self, key: str, default: bool = False) -> bool:
        with blaming(key):
            return bool(options.switch(key, self.data.get(key, default)))

    def choice(self, key: str, choices: tuple[str, ...]) -> str:
        """The first choice is the default."""
        with blaming(key):
            return str(options.one_of(*choices)(key, self.data.get(key, choices[0])))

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
        with blaming(key):
            return named_strategy(self.text(key, default), rules, seat)

    @contextmanager
    def upload(self, key: str) -> Iterator[Path]:
        """A file that was sent in base 64, under a name of ours, for the length of the block."""
        try:
            content = base64.b64decode(self.text(key, most=2 * MOST_UPLOAD_BYTES), validate=True)
        except FieldError:
            raise
        except ValueError:
            raise FieldError("The file did not arrive whole. Send it again.", key) from None
        if len(content) > MOST_UPLOAD_BYTES:
            raise FieldError(f"The most for a file is {MOST_UPLOAD_BYTES // 10**6} MB.", key)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "upload")
            path.write_bytes(content)
            try:
                yield path
            except DuelError as error:
                message = str(error).replace(str(path), "Your file")
                raise FieldError(message, getattr(error, "field", "") or key) from None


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
        raise FieldError(f"{quoted(key)} must be text, not {quoted(value)}.", key)
    if len(text := str(value)) > most:
        raise FieldError(f"That is over {most:,} characters, which is the most.", key)
    return text


@lru_cache(maxsize=32)
def _read_rules(kind: type[Any], game: str, typed: tuple[tuple[str, str], ...]) -> Any:
    given, known = dict(typed), presets(game)
    preset = given.pop("preset", "standard")
    if preset not in known:
        message = f"There is no preset {quoted(preset)}. {suggestion(preset, known)}"
        raise FieldError(message, "preset")
    defaults = {field.name: field.default for field in fields(kind)}
    for key in given.keys() - defaults:
        raise DuelError(f"Unknown rule {quoted(key)}. {suggestion(key, defaults)}")
    changes = dict[str, object](given)
    try:
        return read_rules(kind, game, known[preset], changes)
    except DuelError as error:
        message = re.sub(rf"^{re.escape(str(known[preset]))}(, line \d+)?: ", "", str(error))
        named = [word for word in re.findall(r"\w+", message) if word in defaults]
        # Of the rules that a message names, one that was changed is the likeliest cause.
        blamed = next((key for key in named if key in changes), named[0] if named else "")
        raise FieldError(message, blamed) from None
