"""Keeps arrays that were slow to compute, between runs, in the user's cache folder.

Nothing here can make a command fail: an entry that cannot be read is missing, and one that cannot
be written is not kept. Any number of threads and processes may use the folder at once.
"""

import hashlib
import io
import json
import os
import re
import threading
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from platformdirs import user_cache_path

import duel
from duel.core.arrays import Array
from duel.core.errors import DuelError, quoted
from duel.core.writing import write_file

FOLDER_VARIABLE = "DUEL_CACHE_DIR"
OFF_VARIABLE = "DUEL_NO_CACHE"
MAX_BYTES = 1_000_000_000
MAX_ENTRIES = 2_000  # each `keep` lists the folder

# The folder may hold other people's files. Ours are the entries, and drafts left by a killed run.
_OURS = re.compile(r"duel-[0-9a-f]{32}\.npz|\.duel-[0-9a-f]{32}\.npz\.[0-9]+\.part")
_FRONT_ENDS = ("agents", "app", "cli", "output")  # nothing that makes an entry may import these
_writing = threading.Lock()  # the threads of a process share the name of a draft


class Entry(NamedTuple):
    last_used: float
    size: int
    path: Path


def folder() -> Path:
    named = os.environ.get(FOLDER_VARIABLE)
    return Path(os.path.expanduser(named)) if named else user_cache_path("duel", appauthor=False)


def enabled() -> bool:
    return os.environ.get(OFF_VARIABLE, "").strip().lower() in ("", "0", "false", "no")


def recall(key: Mapping[str, object]) -> dict[str, Array] | None:
    """Return what this very code kept under a key, or None.

    The key must suit JSON. It names the question alone: a digest of the source is added to it.
    """
    if not enabled():
        return None
    path = _path(key)
    try:
        # Opened here, as numpy would leave a damaged file open.
        with open(path, "rb") as file, np.load(file, allow_pickle=False) as entry:
            name, *names = entry["contents"].tolist()
            # numpy would miss the checksum of an array whose damaged header cuts it short.
            if name != path.name or entry.zip.testzip():
                return None
            arrays = {each: entry[f"arr_{number}"] for number, each in enumerate(names)}
    except Exception:  # zipfile, zlib and numpy each have several ways to report damage
        return None
    with suppress(OSError):
        os.utime(path)
    return arrays


def keep(key: Mapping[str, object], arrays: Mapping[str, Array]) -> None:
    """Keep arrays of numbers or text under a key. Those unused for longest make room."""
    if not enabled():
        return
    path, content = _path(key), io.BytesIO()
    if any(array.dtype.hasobject for array in arrays.values()):
        raise ValueError("The cache holds no objects, which would have to be pickled.")
    # The contents show that a file is under its own name, and has all of its arrays.
    contents = np.array([path.name, *arrays])
    np.savez(content, *arrays.values(), contents=contents)
    if content.tell() > MAX_BYTES:
        return
    with _writing, suppress(OSError, DuelError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_file(path, content.getvalue())
        _trim()


def recall_or_make(
    key: Mapping[str, object], make: Callable[[], dict[str, Array]]
) -> dict[str, Array]:
    """Return the arrays that are kept under a key; if there are none, make and keep them."""
    if (arrays := recall(key)) is None:
        keep(key, arrays := make())
    return arrays


def entries() -> list[Entry]:
    """Return our files in the folder, the last used first."""
    try:
        return as_entries(path for path in folder().iterdir() if _OURS.fullmatch(path.name))
    except OSError:
        return []


def as_entries(paths: Iterable[Path]) -> list[Entry]:
    """Return these files with their sizes, the last used first."""
    found = []
    for path in paths:
        with suppress(OSError):  # another command may just have removed it
            status = path.stat()
            found.append(Entry(status.st_mtime, status.st_size, path))
    return sorted(found, reverse=True)


def remove(found: Iterable[Entry]) -> None:
    for entry in found:
        try:
            entry.path.unlink(missing_ok=True)
        except OSError as error:
            raise DuelError(f"Cannot remove {quoted(entry.path, 200)}: {error.strerror}.") from None


def _trim() -> None:
    total = 0
    for count, entry in enumerate(entries(), 1):
        total += entry.size
        if total > MAX_BYTES or count > MAX_ENTRIES:
            with suppress(OSError):
                entry.path.unlink()


def _path(key: Mapping[str, object]) -> Path:
    text = json.dumps([_source_digest(), key], sort_keys=True, default=dict)
    return folder() / f"duel-{hashlib.sha256(text.encode()).hexdigest()[:32]}.npz"


@cache
def _source_digest() -> str:
    """Return a digest of the package's modules, so that no entry outlives what made it."""
    digest, root = hashlib.sha256(), os.path.dirname(duel.__file__)
    # pathlib would take three times as long, which shows in a command that answers from the cache.
    for parent, folders, names in os.walk(root):
        left_out = _FRONT_ENDS if parent == root else ()
        folders[:] = sorted(set(folders) - {"__pycache__", *left_out})
        for name in sorted(names):
            if name.endswith(".py") and not name.startswith("."):  # those are an editor's
                with open(os.path.join(parent, name), "rb", buffering=0) as file:
                    digest.update(f"\0{name}\0".encode() + file.read())
    return digest.hexdigest()
