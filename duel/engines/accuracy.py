"""How sure a figure is: exact, between bounds, or simulated with an error."""

from __future__ import annotations

from dataclasses import dataclass, fields
from typing import Any, Generic, TypeVar

from duel.core.errors import ProofError

Error = TypeVar("Error")

PROVED = 1e-9  # a figure that theory puts at 0 may be this far out, through rounding


@dataclass(frozen=True, eq=False, kw_only=True)
class Accuracy(Generic[Error]):
    """How sure some figures are: exact, between bounds, or simulated. Results inherit this."""

    exact: bool = True
    bounds: tuple[float, float] | None = None  # on the first seat's edge under best play
    within: float | None = None  # the most that an edge is off by, where rare lines were cut
    stderr: Error | None = None  # this and the next two are None unless the figures are simulated
    hands: int | None = None
    seed: int | None = None

    @property
    def simulated(self) -> bool:
        return self.hands is not None

    @property
    def doubt(self) -> float:
        """The most that the middle of the bounds can be off by."""
        return (self.bounds[1] - self.bounds[0]) / 2 if self.bounds else 0.0

    def with_stderr(self, stderr: object = None) -> dict[str, Any]:
        """Return these fields for a result. It gets that standard error only if simulated."""
        found = {field.name: getattr(self, field.name) for field in fields(Accuracy)}
        return found | {"stderr": stderr if self.simulated else None}


def between(low: float, high: float) -> Accuracy[Any]:
    return Accuracy(exact=False, bounds=(low, high))


def to_within(doubt: float) -> Accuracy[Any]:
    return Accuracy(exact=False, within=doubt) if doubt > PROVED else Accuracy()


def rounded_up(doubt: float) -> str:
    """Return a doubt in per cent, to two digits and never rounded down."""
    return f"{105 * doubt:.2g}%"


def accuracy_notes(accuracy: Accuracy[Any], decimals: int = 4) -> tuple[str, ...]:
    """Return a note on the figures of an `Opposition`, if they are visibly short of exact.

    They are printed in per cent, with so many `decimals`.
    """
    if (accuracy.within or 0) > 10 ** -(decimals + 2):
        return (
            "The rarest lines of play are estimated, not followed to the end, so an edge may be "
            f"off by up to {rounded_up(accuracy.within or 0)} of the stake.",
        )
    if not accuracy.simulated:
        return ()
    return (
        f"These figures are simulated, not exact: the other seats were dealt {accuracy.hands:,} "
        f"times, with seed {accuracy.seed}.",
    )


def never_negative(name: str, figure: float, doubt: float = 0.0) -> float:
    """A figure that theory puts at 0 or more, with any rounding or `doubt` below 0 taken off.

    Anything lower means that the computation is wrong, and raises `ProofError`.
    """
    if not figure > -PROVED - doubt:
        raise ProofError(
            f"The answer failed its check, so it is withheld: {name} came out as {figure:.3g}, "
            "and it can never be below 0."
        )
    return max(0.0, figure)
