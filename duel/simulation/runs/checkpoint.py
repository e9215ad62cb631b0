"""Keeps a run's tallies in a file, from which it can go on.

Every later release must read format 1 and play the same batches for it. The files in
tests/simulation/runs/checkpoints hold it to that.
"""

import hashlib
import json
import logging
import math
import os
import time
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock, Timeout

from duel import __version__
from duel.core.errors import DuelError, quoted
from duel.core.writing import FileHeldError, write_file
from duel.simulation.runs.jobs import NOTHING, Identity, Played, Tally, computed_anew, difference

KIND = "duel checkpoint"
FORMAT = 1
MAX_BYTES = 500_000_000
SECONDS_APART = 1.0
_SAVING_SHARE = 0.1  # of the time at most, however large the tallies or slow the disk


class Checkpoint:
    """The file in which one run is saved."""

    def __init__(self, path: Path, identity: Identity) -> None:
        self._path, self._identity = path, identity
        self._due = 0.0
        self._held = False  # whether another program kept the last save from being made
        self._left_as: object = None  # the file's stamp when this run last read or saved it

    def load(self, seed: int | None, most: int | None, unit: str) -> tuple[int | None, Tally]:
        """Return the seed and the tallies to go on with. A file of any other run is refused.

        If duel now computes some of the play otherwise, the run starts again from its seed. No
        tally can be kept: the pairings of a batch draw on one stream of random numbers.
        """
        self._left_as = _stamp(self._path)
        if not self._left_as:
            return seed, Tally()
        seed, tally, changed = self._saved_run(seed)
        if most is not None and most < tally.plays:
            raise self._refusal(
                f"it already holds {tally.plays:,} {unit}, more than the {most:,} asked for",
                "Ask for at least that many, or name another file.",
            )
        if not (changed and tally.plays):
            return seed, tally
        logging.getLogger("duel").warning(
            "The checkpoint's %s %s are dealt again, since duel computed %s differently when it "
            "was saved. The old file is kept as %s.",
            *(f"{tally.plays:,}", unit, " and ".join(map(quoted, changed))),
            quoted(self._kept_copy(), 200),
        )
        return seed, Tally()

    @property
    def due(self) -> bool:
        """Whether it is time for the next save."""
        return time.monotonic() >= self._due

    def save(self, seed: int, tally: Tally) -> None:
        """Save the run. While another program holds the file, warn once and leave it as it is."""
        began = time.monotonic()
        if not self._is_further_on(seed, tally):
            self._write(seed, tally)
        self._due = began + max(SECONDS_APART, (time.monotonic() - began) / _SAVING_SHARE)

    def _is_further_on(self, seed: int, tally: Tally) -> bool:
        """Return whether a second run has saved more here, as it can where there are no locks."""
        if _stamp(self._path) in (None, self._left_as):
            return False
        _, other, changed = self._saved_run(seed)
        if changed:
            raise self._refusal("another run is saving to it")
        return other.plays > tally.plays

    def _write(self, seed: int, tally: Tally) -> None:
        content = {
            "kind": KIND,
            "format": FORMAT,
            "written_by": __version__,
            "seed": seed,
            "run": self._identity.as_json(),
            "whole": _packed(tally.whole),
            "short": _packed(tally.short),
        }
        try:
            write_file(self._path, json.dumps(content | {"sha256": _digest(content)}) + "\n")
            self._held, self._left_as = False, _stamp(self._path)
        except FileHeldError as error:
            if not self._held:
                logging.getLogger("duel").warning(
                    "%s It keeps its last save until it is free, and the run goes on.", error
                )
            self._held = True
        except DuelError as error:
            raise DuelError(
                error.message,
                field="checkpoint",
                hint="What was saved before is intact: put that right, and the same command goes "
                "on.",
            ) from None

    def _saved_run(self, seed: int | None) -> tuple[int, Tally, list[str]]:
        """Return the file's seed, its tallies, and the ways that duel now computes otherwise."""
        saved = self._read()
        try:
            earlier = Identity.from_json(saved["run"])
            if different := difference(earlier, self._identity):
                raise self._refusal(different)
            whole, short = (_unpacked(saved[part], earlier.shape) for part in ("whole", "short"))
            saved_seed = int(saved["seed"])
        except DuelError:
            raise
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
            raise self._refusal("it is damaged") from None
        if seed not in (None, saved_seed):
            raise self._refusal(f"its seed is {saved_seed}, not {seed}")
        return saved_seed, Tally(whole, short), computed_anew(earlier, self._identity)

    def _kept_copy(self) -> Path:
        """Copy the file to a name that goes by its content, and so replaces no other copy."""
        text = self._path.read_bytes()
        copy = self._path.with_name(f"{self._path.name[:50]}.{zlib.crc32(text):08x}.old")
        write_file(copy, text)
        return copy

    def _read(self) -> dict[str, Any]:
        """Return the file's content, once its kind, format and checksum are found right."""
        try:
            if self._path.stat().st_size > MAX_BYTES:
                raise self._refusal(f"it is over {MAX_BYTES:,} bytes, the most for a checkpoint")
            text = self._path.read_bytes()
        except OSError as error:
            raise self._refusal(str(error.strerror)) from None
        try:
            saved = json.loads(text)
        except (ValueError, RecursionError):
            saved = None
        if not isinstance(saved, dict) or saved.get("kind") != KIND:
            cause = "damaged" if KIND.encode() in text else "not a duel checkpoint"
            raise self._refusal(f"it is {cause if text else 'empty'}")
        version = saved.get("format")
        if isinstance(version, int) and version > FORMAT:
            raise self._refusal(
                f"it has the newer format {version}, and duel {__version__} reads up to {FORMAT}",
                "Upgrade duel, or name another file.",
            )
        if saved.pop("sha256", None) != _digest(saved):
            raise self._refusal("it is damaged, as its content does not match its checksum")
        return saved

    def _refusal(self, cause: str, advice: str = "Name another file to start afresh.") -> DuelError:
        return DuelError(
            f"Cannot go on from the checkpoint {quoted(self._path, 200)}: {cause}. It is "
            "left as it was.",
            field="checkpoint",
            hint=advice,
        )


def _packed(played: Played) -> dict[str, Any]:
    """Return the plays as JSON, listing only the tallies that are not 0."""
    at = np.flatnonzero(played.tallies)
    return {"plays": played.plays, "at": at.tolist(), "tallies": played.tallies.flat[at].tolist()}


def _unpacked(saved: dict[str, Any], shape: Sequence[int]) -> Played:
    if not saved["plays"]:
        return NOTHING
    tallies = np.zeros(math.prod(shape), dtype=np.int64)
    tallies[saved["at"]] = saved["tallies"]
    return Played(int(saved["plays"]), tallies.reshape(shape))


def _stamp(path: Path) -> tuple[int, int, int] | None:
    """Return what changes when a file is saved, or None if there is no such file."""
    if not path.exists():
        return None
    status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns


def _digest(content: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep a second run off the file. The system frees the lock of a run that is killed."""
    real = Path(os.path.realpath(path))
    marker = real.with_name(f".{real.name[:50]}.{zlib.crc32(os.fsencode(real.name)):08x}.lock")
    # A soft lock is a file that would outlast a killed run, and keep the next one off.
    lock = FileLock(marker, blocking=False, fallback_to_soft=False)
    try:
        lock.acquire()
    except Timeout:
        raise DuelError(
            f"The checkpoint {quoted(path, 200)} is in use by another run.", field="checkpoint"
        ) from None
    except OSError:
        pass  # a file system without locks: each save is still whole, and the furthest one wins
    try:
        yield
    finally:
        with suppress(OSError):  # on Unix, filelock would leave it in the user's folder
            marker.unlink()
        lock.release()
