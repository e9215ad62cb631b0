"""The command that shows and clears the cache: solved games, and compiled code."""

from itertools import chain

from duel.output.documents import json_text
from duel.output.streams import write
from duel.output.words.common import printable


def show_cache(clear: bool, as_json: bool) -> None:
    from duel.simulation.compiling import kept_code
    from duel.simulation.runs import cache as store

    found = store.entries(), store.as_entries(kept_code())
    if clear:
        store.remove(chain(*found))
    games, code = ([entry.size for entry in entries] for entries in found)
    if as_json:
        summary = {
            "folder": str(store.folder()),
            "enabled": store.enabled(),
            "entries": 0 if clear else len(games),
            "bytes": 0 if clear else sum(games),
            "max_bytes": store.MAX_BYTES,
            "removed": len(games) if clear else 0,
            "compiled_files": 0 if clear else len(code),
            "compiled_bytes": 0 if clear else sum(code),
        }
        write(json_text(summary))
        return
    lines = [f"Solved games are cached in {printable(str(store.folder()))}"]
    if clear:
        lines.append(f"Removed {_amount(games)}, and {_size(sum(code))} of compiled code.")
    else:
        lines.append(f"It holds {_amount(games)}; the most is {_size(store.MAX_BYTES)}.")
        lines.append(f"Compiled code, which is cached elsewhere, takes {_size(sum(code))}.")
    if not store.enabled():
        lines.append(f"The cache is off, since {store.OFF_VARIABLE} is set.")
    elif not clear:
        lines.append(f"Empty it with: duel cache --clear. {store.OFF_VARIABLE}=1 turns it off.")
    write("\n".join(lines) + "\n")


def _amount(sizes: list[int]) -> str:
    return f"{len(sizes):,} {'entry' if len(sizes) == 1 else 'entries'} ({_size(sum(sizes))})"


def _size(count: int) -> str:
    from rich.filesize import decimal

    return decimal(count)
