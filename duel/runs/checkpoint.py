"""Keeps a run's tallies in a file, from which it can go on.

Every later release must read format 1 and play the same batches for it. The files in
tests/runs/checkpoints hold it to that.
"""

import hashlib
import json
import logging
import math
import os
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock, Timeout

from duel import __version__
from duel.basics.writing import FileHeldError, write_file
from duel.errors import DuelError, quoted
from duel.runs.batches import NOTHING, Played, Tally
from duel.runs.identity import Identity, difference, solved_anew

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

    def load(self, seed: int | None, most: int | None, unit: str) -> tuple[int | None, Tally]:
        """Return the seed and the tallies to go on with. A file of any other run is refused."""
        if not self._path.exists():
            return seed, Tally()
        saved = self._read()
        try:
            earlier = Identity.from_json(saved["run"])
            if different := difference(earlier, self._identity):
                raise self._refusal(different)
            tally = Tally(self._unpacked(saved["whole"]), self._unpacked(saved["short"]))
            saved_seed = int(saved["seed"])
        except DuelError:
            raise
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
            raise self._refusal("it is damaged") from None
        if seed not in (None, saved_seed):
            raise self._refusal(f"its seed is {saved_seed}, not {seed}")
        if most is not None and most < tally.plays:
            raise self._refusal(
                f"it already holds {tally.plays:,} {unit}, more than the {most:,} asked for",
                "Ask for at least that many, or name another file.",
            )
        for name in solved_anew(earlier, self._identity):
            logging.getLogger("duel").warning(
                "The checkpoint's %s was another solution of the same game, which may play some "
                "hands differently. Its %s %s are kept, and the run goes on.",
                *(quoted(name), f"{tally.plays:,}", unit),
            )
        return saved_seed, tally

    @property
    def due(self) -> bool:
        """Whether it is time for the next save."""
        return time.monotonic() >= self._due

    def save(self, seed: int, tally: Tally) -> None:
        """Save the run. While another program holds the file, warn once and leave it as it is."""
        began = time.monotonic()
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
            self._held = False
        except FileHeldError as error:
            if not self._held:
                logging.getLogger("duel").warning(
                    "%s It keeps its last save until it is free, and the run goes on.", error
                )
            self._held = True
        except DuelError as error:
            raise DuelError(
                f"{error} What was saved before is intact: put that right, and the same command "
                "goes on."
            ) from None
        self._due = began + max(SECONDS_APART, (time.monotonic() - began) / _SAVING_SHARE)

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

    def _unpacked(self, saved: dict[str, Any]) -> Played:
        if not saved["plays"]:
            return NOTHING
        tallies = np.zeros(math.prod(self._identity.shape), dtype=np.int64)
        tallies[saved["at"]] = saved["tallies"]
        return Played(int(saved["plays"]), tallies.reshape(self._identity.shape))

    def _refusal(self, cause: str, advice: str = "Name another file to start afresh.") -> DuelError:
        return DuelError(
            f"Cannot go on from the checkpoint {quoted(self._path, 200)}: {cause}. "
            f"It is left as it was. {advice}"
        )


def _packed(played: Played) -> dict[str, Any]:
    """Return the plays as JSON, listing only the tallies that are not 0."""
    at = np.flatnonzero(played.tallies)
    return {"plays": played.plays, "at": at.tolist(), "tallies": played.tallies.flat[at].tolist()}


def _digest(content: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep a second run off the file. The system frees the lock of a run that is killed."""
    real = Path(os.path.realpath(path))
    marker = real.with_name(f".{real.name[:50]}.{zlib.crc32(os.fsencode(real.name)):08x}.lock")
    lock = FileLock(marker, blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise DuelError(f"The checkpoint {quoted(path, 200)} is in use by another run.") from None
    except (OSError, NotImplementedError):
        pass  # a file system without locks: each save is still whole, and the last one wins
    try:
        yield
    finally:
        with suppress(OSError):  # on Unix, filelock would leave it in the user's folder
            marker.unlink()
        lock.release()
