"""The command that shows and clears the cache of solved games."""

from typing import Annotated

import typer

from duel.cli.options import Json
from duel.output.documents import json_text
from duel.output.streams import write
from duel.output.words.common import printable


def cache(
    clear: Annotated[bool, typer.Option("--clear", help="Remove all that is kept.")] = False,
    as_json: Json = False,
) -> None:
    """Show or clear the solved games that are kept on disk.

    Set DUEL_CACHE_DIR to move them to another folder, or DUEL_NO_CACHE=1 to turn the cache off.

    Example: duel cache
    """
    from duel.runs import cache as store

    removed = store.clear() if clear else []
    sizes = [entry.size for entry in store.entries()]
    if as_json:
        summary = {
            "folder": str(store.folder()),
            "enabled": store.enabled(),
            "entries": len(sizes),
            "bytes": sum(sizes),
            "max_bytes": store.MAX_BYTES,
            "removed": len(removed),
        }
        write(json_text(summary))
        return
    lines = [f"Solved games are kept in {printable(str(store.folder()))}"]
    if clear:
        lines.append(f"Removed {_amount([entry.size for entry in removed])}.")
    else:
        lines.append(f"It holds {_amount(sizes)}; the most is {_size(store.MAX_BYTES)}.")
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
