"""Options, each declared once: how its value is read, and what to tell people about it.

An option is a parameter or a rule with an `Option` in its annotation. The library's checks, the
command's flags, the app's form and the manual's tables are all made from that.
"""

import inspect
import os
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cache, wraps
from numbers import Integral, Real
from pathlib import Path
from typing import Any, NamedTuple, ParamSpec, Protocol, TypeVar, cast, overload

from duel.core.errors import DuelError, quoted, suggestion
from duel.core.messages import setting
from duel.core.writing import declare_output, one_command

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result", covariant=True)

REQUIRED = inspect.Parameter.empty
_SPELLINGS = {"infinite": "inf", "infinity": "inf", "∞": "inf"}


@dataclass(frozen=True, eq=False, repr=False)
class Parser:
    """Turns text, or a value from Python, into a checked value. It takes its own results too."""

    read: Callable[[str, Any], Any]  # the option's name, and what was given
    metavar: str  # what stands for the value in help
    _: KW_ONLY
    choices: Mapping[str, str] = field(default_factory=dict)  # for a menu: value → words
    several: bool = False  # one value is a list of things, with commas between them

    def __call__(self, name: str, given: object) -> Any:
        try:
            return self.read(name, given)
        except DuelError as error:
            raise error.located(field=name) from None


@dataclass(frozen=True, eq=False)
class Option:
    parse: Parser
    help: str
    _: KW_ONLY
    label: str = ""  # in the app's form, where the help is too long
    group: str = ""  # the heading that the form folds it under
    flags: tuple[str, ...] = ()  # in place of the one flag of its name
    argument: bool = False  # a command takes it by its place, with no flag
    repeats: bool = False  # a command takes it several times, and passes on a list

    @property
    def title(self) -> str:
        return self.label or self.help.removesuffix(".")


class Declared(NamedTuple):
    option: Option
    default: Any  # or REQUIRED


def options_of(owner: Callable[..., Any]) -> dict[str, Declared]:
    """Return the options of a function or of a class, by name."""
    return _options_of(owner)


@cache
def _options_of(owner: Any) -> dict[str, Declared]:
    return {
        name: Declared(each, parameter.default)
        for name, parameter in inspect.signature(owner).parameters.items()
        for each in getattr(parameter.annotation, "__metadata__", ())[-1:]
        if isinstance(each, Option)
    }


class Checked(Protocol[Parameters, Result]):
    """A function that takes the types that it declares, and anything that is parsed into them."""

    @overload
    def __call__(self, *args: Parameters.args, **kwargs: Parameters.kwargs) -> Result: ...

    @overload
    def __call__(self, *args: Any, **kwargs: Any) -> Result: ...


@overload
def checked(function: Callable[Parameters, None]) -> Callable[Parameters, None]: ...


@overload
def checked(function: Callable[Parameters, Result]) -> Checked[Parameters, Result]: ...


def checked(function: Callable[..., Any]) -> Callable[..., Any]:
    """Parse a function's options on the way in. None stands for an option that is left out."""
    signature, options = inspect.signature(function), options_of(function)

    @wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        given = signature.bind(*args, **kwargs).arguments
        with one_command():
            for name, (option, default) in options.items():
                if given.get(name) is None and default is not REQUIRED:
                    given.pop(name, None)
                else:
                    given[name] = option.parse(name, given[name])
            return function(**given)

    return call


def parse_fields(rules: Any) -> None:
    """Parse, in place, each field of a frozen dataclass that is not its default."""
    for name, (option, default) in options_of(type(rules)).items():
        if (given := getattr(rules, name)) is not default:
            object.__setattr__(rules, name, option.parse(name, given))


def as_text(value: object) -> str:
    """Return a parsed value as people type it. Its parser reads that back."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, tuple):
        return ",".join(map(str, value))
    return "" if value is None else str(value)


def refusal(name: str, wanted: str, given: object) -> DuelError:
    """Return the error for a value that is not of the kind wanted."""
    return DuelError(setting(name) + f" must be {wanted}; not {quoted(given)}.", field=name)


def as_given(metavar: str) -> Parser:
    """For a value that can be read only beside the rules, such as a strategy or some cards."""
    return Parser(lambda _, given: given, metavar)


def _read_switch(name: str, given: object) -> bool:
    if not isinstance(given, bool | str) or str(given).lower() not in ("true", "false"):
        raise refusal(name, "true or false", given)
    return str(given).lower() == "true"


switch = Parser(_read_switch, "")


def one_of(*plain: str, **worded: str) -> Parser:
    """One of some words, in any letter case. Those given by keyword have words for a menu."""
    choices = {word: word.capitalize() for word in plain} | worded

    def read(name: str, given: object) -> str:
        word = str(given).strip().lower()
        if word not in choices:
            text = setting(name) + f" cannot be {quoted(given)}."
            raise DuelError(text, field=name, hint=suggestion(word, choices))
        return word

    return Parser(read, "|".join(choices), choices=choices)


def whole(least: int, most: int, *words: str) -> Parser:
    """A whole number, written like 1000000, 1_000_000, 1,000,000 or 1e6; or one of some words."""

    def read(name: str, given: object) -> int | str:
        text = str(given).strip().lower() if isinstance(given, str | float) else ""
        if (word := _SPELLINGS.get(text, text)) in words:
            return word
        number = _whole_number(given)
        if number is None or not least <= number <= most:
            others = "".join(f', or "{word}"' for word in words)
            raise refusal(name, f"a whole number from {least:,} to {most:,}{others}", given)
        return number

    return Parser(read, "|".join(["N", *words]))


def _whole_number(given: object) -> int | None:
    if isinstance(given, Integral):
        return None if isinstance(given, bool) else int(given)
    digits = str(given).strip().replace("_", "")
    if not isinstance(given, str | Real) or len(digits) > 100 or "%" in digits:
        return None
    if digits.isdecimal() or re.fullmatch(r"[0-9]{1,3}(,[0-9]{3})+", digits):
        return int(digits.replace(",", ""))
    from duel.core.numbers import exact_number

    number = exact_number(digits)
    return int(number) if number is not None and number.denominator == 1 else None


def number(least: float, most: float, wanted: str = "", metavar: str = "X") -> Parser:
    """A number in a range, written like 2.5, 1e-4 or 5/2. `wanted` describes it in an error."""
    return _ranged(least, most, wanted or f"a number from {least:g} to {most:g}", metavar, False)


def share(least: float = 0, most: float = 1, wanted: str = "") -> Parser:
    """A part of a whole, written like 75%, 0.75 or 4.5/6."""
    lowest = "above 0 and up" if 0 < least < 1e-3 else f"from {100 * least:g}%"
    usual = f"a share {lowest} to {100 * most:g}%, written like 5%, 0.05 or 1/20"
    return _ranged(least, most, wanted or usual, "SHARE", True)


def _ranged(least: float, most: float, wanted: str, metavar: str, per_cent: bool) -> Parser:
    def read(name: str, given: Any) -> float:
        value = _written_number(given, per_cent) if isinstance(given, str) else given
        if isinstance(value, bool) or not isinstance(value, Real):
            raise refusal(name, wanted, given)
        if not least <= cast(float, value) <= most:
            raise refusal(name, wanted, given)
        return float(value)

    return Parser(read, metavar)


def _written_number(text: str, per_cent: bool) -> float | None:
    from duel.core.numbers import plain_number

    if "%" in text:
        return plain_number(text) if per_cent else None
    above, divided, below = text.partition("/")
    part, size = plain_number(above), plain_number(below) if divided else 1
    return part / size if part is not None and size else None


def or_none(parser: Parser) -> Parser:
    """For a rule that can be unset again: by None, "none" or empty text."""

    def read(name: str, given: object) -> Any:
        return None if str(given).strip().lower() in ("", "none") else parser(name, given)

    return replace(parser, read=read)


def list_of(parser: Parser, split: Callable[[str], Iterable[str]]) -> Parser:
    """One value or a list of them, where one text may hold several."""

    def read(name: str, given: Any) -> list[Any]:
        alone = isinstance(given, str | Mapping) or not isinstance(given, Iterable)
        return [
            parser(name, part)
            for item in ([given] if alone else given)
            for part in (split(item) if isinstance(item, str) else [item])
        ]

    return replace(parser, read=read)


def output_file(*extensions: str) -> Parser:
    """A file to write. One that could not be written is refused before any work is done."""

    def read(name: str, given: object) -> Path:
        if not isinstance(given, str | os.PathLike) or "\0" in str(given):
            raise refusal(name, "the name of a file", given)
        declare_output(name, Path(given), extensions)
        return Path(given)

    return Parser(read, "FILE")
