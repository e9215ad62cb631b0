"""How to run a job, and the options by which users say so."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from duel.core.options import Option, Parser, number, output_file, whole
from duel.core.status import Progress

DEFAULT_COUNT = 10**6
MAX_COUNT = 10**13
MAX_SEED = 2**53 - 1  # every reader of JSON keeps such a number whole
MAX_JOBS = 1_024
FINEST_PRECISION = 1e-7


def _cluster(name: str, address: object) -> str:
    from duel.simulation.runs.cluster import check_cluster

    return check_cluster(address)


how_many = whole(1, MAX_COUNT)
_standard_error = number(
    FINEST_PRECISION,
    1 - 1e-12,
    f"a standard error such as 1e-4, below 1 and no finer than {FINEST_PRECISION:g}",
    "E",
)
SEED = Option(whole(0, MAX_SEED), "The same seed gives the same numbers.")
Seed = Annotated[int | None, SEED]
Jobs = Annotated[int | None, Option(whole(1, MAX_JOBS), "Cores to use; by default, all.")]
Checkpoint = Annotated[
    Path | None, Option(output_file(), "Save the run here as it goes, and go on from it.")
]
Precision = Annotated[
    float | None,
    Option(_standard_error, "Deal until the standard errors are this small, such as 1e-4."),
]
Scheduler = Annotated[str | None, Option(Parser(_cluster, "ADDRESS"), "Deal on this dask cluster.")]


@dataclass(frozen=True)
class RunSettings:
    """With a precision, `count` is a cap. With neither, a run has `DEFAULT_COUNT` plays."""

    unit: str  # the word for plays, such as "hands"
    count: int | None = None
    seed: int | None = None
    jobs: int | None = None
    progress: Progress = None
    checkpoint: Path | None = None
    precision: float | None = None
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.count is None and self.precision is None:
            object.__setattr__(self, "count", DEFAULT_COUNT)


def seed_or_fresh(seed: int | None) -> int:
    """Return the seed given, or a fresh one that is short enough to retype."""
    import secrets

    return secrets.randbelow(10**9) if seed is None else seed
