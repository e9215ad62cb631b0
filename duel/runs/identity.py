"""Tells whether two runs play the same thing, so that one may go on from the other."""

import hashlib
import json
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from duel.errors import quoted

_MOST_FIGURES = 64
_CLOSE = 1e-8  # solvers differ by less than this from one machine to the next
_GOLDEN = (5**0.5 - 1) / 2


class StrategyFingerprint(NamedTuple):
    """A way to play. Its name is for messages, and to recognise one that duel computes."""

    name: str
    digest: str  # of all that must match exactly
    figures: list[float]  # which must match closely
    # What was asked for, such as "optimal", if duel computes the way: another release or machine
    # may then find another. It is "" for the user's own play, and None if a file does not say.
    asked: str | None = None

    @classmethod
    def of(
        cls, name: str, exact: bytes, figures: Any = (), asked: str = ""
    ) -> "StrategyFingerprint":
        """Return the fingerprint whose `exact` part must match exactly, and whose figures closely.

        Many figures are folded into a few means, weighted unevenly so that a swap shows.
        """
        place = np.arange(len(figures))
        weights, fold = 1 + place // _MOST_FIGURES * _GOLDEN % 1, place % _MOST_FIGURES
        means = np.bincount(fold, weights * figures) / np.bincount(fold, weights)
        return cls(name, hashlib.sha256(exact).hexdigest(), means.round(12).tolist(), asked)

    def matches(self, other: "StrategyFingerprint") -> bool:
        return (self.digest, len(self.figures)) == (other.digest, len(other.figures)) and all(
            abs(a - b) <= _CLOSE for a, b in zip(self.figures, other.figures, strict=True)
        )

    def supersedes(self, old: "StrategyFingerprint") -> bool:
        """Return whether this is duel's own answer to what the old one also answered."""
        return bool(self.asked) and old.name == self.name and old.asked in (None, self.asked)


class Identity(NamedTuple):
    """All that a run's tallies depend on, apart from the seed and the number of plays."""

    command: str
    settings: Mapping[str, Any]  # rules at their defaults are left out, so new ones can be added
    ways: Mapping[str, Sequence[StrategyFingerprint]]  # by part of the run, such as "rows"
    shape: Sequence[int]  # of the tallies
    batch_size: int
    computed: Collection[str] = ()  # the settings that follow from computed ways; not saved

    def as_json(self) -> dict[str, Any]:
        saved = self._asdict()
        del saved["computed"]
        return dict(json.loads(json.dumps(saved, default=dict)))

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> "Identity":
        ways = {
            part: [StrategyFingerprint(*way) for way in listed]
            for part, listed in saved["ways"].items()
        }
        return cls(**{**saved, "ways": ways})


def difference(saved: Identity, wanted: Identity) -> str | None:
    """Return how a saved run differs from the one wanted, in words; None if it does not."""
    if saved.command != wanted.command:
        return f"it is from {quoted(saved.command)}, not {quoted(wanted.command)}"
    then, now = saved.settings, wanted.as_json()["settings"]
    asked = (key for key in {**then, **now} if key not in wanted.computed)
    if changed := [key for key in asked if then.get(key) != now.get(key)]:
        return "it has other rules or options: " + "; ".join(
            f"{key} was {_shown(then.get(key))} and is now {_shown(now.get(key))}"
            for key in changed
        )
    for part, ways in wanted.ways.items():
        earlier = saved.ways.get(part, ())
        if len(earlier) != len(ways):
            return f"it has other strategies: its {part} are {_names(earlier)}, not {_names(ways)}"
        for old, new in zip(earlier, ways, strict=True):
            if old.matches(new) or new.supersedes(old):
                continue
            if old.name == new.name and old.asked and new.asked:
                return f"it has another choice of {quoted(new.name)}"
            if old.name == new.name:
                return f"the strategy {quoted(new.name)} no longer plays as it did"
            return f"it has the strategy {quoted(old.name)} in place of {quoted(new.name)}"
    alike = (list(saved.shape), saved.batch_size) == (list(wanted.shape), wanted.batch_size)
    if not (alike or computed_anew(saved, wanted)):  # the size of a batch depends on the play
        return "it was dealt in batches of another size"
    return None


def computed_anew(saved: Identity, wanted: Identity) -> list[str]:
    """Return the names of the ways that have changed, in runs that have no `difference`."""
    changed = {
        new.name
        for part, ways in wanted.ways.items()
        for old, new in zip(saved.ways.get(part, ()), ways, strict=True)
        if not old.matches(new)
    }
    return sorted(changed)


def _shown(value: object) -> str:
    return "the default" if value is None else json.dumps(value)[:200]


def _names(ways: Sequence[StrategyFingerprint]) -> str:
    return f"{quoted(', '.join(way.name for way in ways))} ({len(ways)})"
