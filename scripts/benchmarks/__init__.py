"""The benchmark's cases. Each module here is one area, and lists its own in `CASES`.

A case's work runs once before it is timed, so input that is slow to make can come from a function
of the area's module under `functools.cache`. Keep heavy imports out of the top of a module: they
would count towards every case's memory.
"""

import pkgutil
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from importlib import import_module

Process = tuple[str, ...]  # the arguments of a Python that is timed from start to exit
Work = Callable[[], object] | Process


@dataclass(frozen=True)
class Case:
    name: str
    work: Work
    goal: float  # the most time that it may take: in B, or as a multiple of `against`
    _: KW_ONLY
    against: Work | None = None
    speedup: bool = False  # the goal is instead to be this many times faster than `against`
    megabytes: int | None = None
    from_cache: bool = False  # solved games are kept on disk, by the run that is not counted
    after: Callable[[], object] | None = None  # called just before `work`, and not timed


def command(line: str) -> Process:
    return ("-m", "duel", *line.split())


BARE_IMPORTS: Process = ("-c", "import numpy, typer, rich.table")


def all_cases() -> dict[str, Case]:
    """Every case, under "area: name"."""
    return {
        f"{area.name}: {case.name}": case
        for area in pkgutil.iter_modules(__path__)
        for case in import_module(f"{__name__}.{area.name}").CASES
    }
