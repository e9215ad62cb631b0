"""Results for people and for programs.

`documents` makes JSON, `text` prints on the terminal, `plots` draws, `files` saves, and `web`
writes the report. They share the sentences in `words`. The first four each have one function that
takes any result, and a table of which function serves which kind of result.
"""

from collections.abc import Callable, Mapping
from functools import reduce
from importlib import import_module
from typing import Any


def listed_view(result: object, views: Mapping[str, str]) -> str | None:
    """The entry for a result's class, or else for the nearest class that it derives from.

    An entry such as "Matrix.match" comes first, for a result in which that is not None.
    """
    for kind in type(result).__mro__:
        for key in sorted(views, reverse=True):
            name, *path = key.split(".")
            if name == kind.__name__ and reduce(_part, path, result) is not None:
                return views[key]
    return None


def _part(value: object, name: str) -> object:
    return getattr(value, name, None)


def view_for(result: object, package: str, views: Mapping[str, str]) -> Callable[..., Any]:
    """The function of a package that serves this result.

    `views` maps the name of a result's class to "module.function". It goes by names so that a
    command loads only its own analysis and its own view.
    """
    if (name := listed_view(result, views)) is None:
        raise KeyError(type(result).__name__)
    module, function = name.split(".")
    view: Callable[..., Any] = getattr(import_module(f"{package}.{module}"), function)
    return view
