"""Keeps the user's folders out of what is made to be passed on: bots, pages, pictures, tables."""

import copy
import re
from collections.abc import Callable, Collection
from dataclasses import fields, is_dataclass
from typing import Any, TypeVar, cast

from duel.core.messages import Message
from duel.core.writing import names_read

Result = TypeVar("Result")

_SEPARATOR = re.compile(r"[/\\]")


def without_folders(result: Result) -> Result:
    """Return the result with each file that was read named without its folders, in any text.

    Files of the same name keep as many folders as it takes to tell them apart.
    """
    names = sorted(names_read(), key=len, reverse=True)  # so that the longest match wins
    if not any(map(_SEPARATOR.search, names)):
        return result
    any_name = re.compile("|".join(map(re.escape, names)))
    present: set[str] = set()

    def note_names(text: str) -> str:
        present.update(any_name.findall(text))
        return text

    def shorten(text: str) -> str:
        return any_name.sub(lambda name: _shortest_ending(name[0], present), text)

    _with_texts(result, note_names)
    return cast(Result, _with_texts(result, shorten)) if present else result


def _shortest_ending(name: str, among: Collection[str]) -> str:
    parts = _SEPARATOR.split(name)
    others = [_SEPARATOR.split(other) for other in among if other != name]
    for count in range(1, len(parts)):
        if all(other[-count:] != parts[-count:] for other in others):
            return "/".join(parts[-count:])
    return name


def _with_texts(value: Any, change: Callable[[str], str]) -> Any:
    """Return the value with each text in it changed. What holds no such text is not copied."""
    if isinstance(value, Message):
        kept = _with_texts(value.parts, change)
        return value if kept is value.parts else Message(*kept)
    if isinstance(value, str):
        return value if (text := change(value)) == value else text
    parts: list[Any]
    if isinstance(value, dict):
        parts = list(value.items())
    elif isinstance(value, tuple | list):
        parts = list(value)
    elif is_dataclass(value) and not isinstance(value, type):
        parts = [getattr(value, field.name) for field in fields(value)]
    else:
        return value
    changed = [_with_texts(part, change) for part in parts]
    if all(new is old for new, old in zip(changed, parts, strict=True)):
        return value
    if isinstance(value, dict):
        return dict(changed)
    if isinstance(value, tuple | list):
        return getattr(value, "_make", type(value))(changed)  # a named tuple has its own maker
    duplicate = copy.copy(value)
    for field, part in zip(fields(value), changed, strict=True):
        object.__setattr__(duplicate, field.name, part)  # it may be frozen
    return duplicate
