"""Write the manual's tables of commands and rules, from their declarations. Run it from a clone."""

import inspect
import re
from collections.abc import Iterable
from pathlib import Path
from pkgutil import resolve_name

from duel.cli import casino, commands
from duel.cli.building import Commands
from duel.core.options import REQUIRED, options_of, switch
from duel.core.status import PROGRESS
from duel.output.words.common import toml_value
from duel.output.words.terms import flags_of

REFERENCE = Path(__file__).parents[1] / "docs/reference"
PAGES = (REFERENCE / "commands.md", REFERENCE / "rules.md")
_TABLE = re.compile(r"(<!-- (\w+) (\w+): written by scripts/make_reference.py -->\n)(\|.*\n)*")


def _table(header: str, rows: Iterable[Iterable[str]]) -> str:
    titles = header.split()
    lines = [
        titles,
        ["---"] * len(titles),
        *([cell.replace("|", "\\|") for cell in row] for row in rows),
    ]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def rules_table(entries: Commands) -> str:
    rows = []
    for name, (option, default) in options_of(entries.rules_class).items():
        values = "true|false" if option.parse is switch else option.parse.metavar
        shown = "Unset" if default is None else f"`{toml_value(default)}`"
        rows.append((f"`{name}`", f"`{values}`", shown, option.help))
    return _table("Rule Values Default Meaning", rows)


def commands_table(entries: Commands) -> str:
    rows = []
    for name, entry in entries.items():
        asked = options_of(resolve_name(entry.function)) if entry.function else {}
        usage, flags = [name], list[str]()
        for key, (option, default) in (asked | options_of(entry.body)).items():
            if option.argument:
                word = option.parse.metavar if default is REQUIRED else f"[{option.parse.metavar}]"
                usage.append(word + "..." * option.repeats)
            elif key != "rules" and option is not PROGRESS:
                flags += flags_of(key, option, both_ways=default is True)
        summary = str(inspect.getdoc(entry.body)).partition("\n")[0]
        rows.append((f"`{' '.join(usage)}`", summary, " ".join(f"`{flag}`" for flag in flags)))
    return _table("Command Gives Options", rows)


def remade(page: str) -> str:
    """Return a page with each of its marked tables written afresh."""
    games = {"duel": commands.COMMANDS, "casino": casino.COMMANDS}
    tables = {"rules": rules_table, "commands": commands_table}
    return _TABLE.sub(lambda mark: mark[1] + tables[mark[3]](games[mark[2]]), page)


if __name__ == "__main__":
    for path in PAGES:
        path.write_text(remade(path.read_text("utf-8")), "utf-8")
