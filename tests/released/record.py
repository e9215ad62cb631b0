"""Describes what a release offers: its commands, its library, and the JSON that they print.

To pin a new release, run `python -m tests.released.record` from the project's folder. It writes a
folder here that is named for the version. The folder of an earlier release is never made again.
"""

import dataclasses
import inspect
import json
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from typer.main import get_command

import duel
from duel.cli import make_app

HERE = Path(__file__).parent
LONGEST_LIST = 12  # of a longer list, only the start is pinned
FILES = {
    "hands.csv": "player,cards\n" + "Sam,10 7\nSam,9 3 K\nSam,A 5 Q 4\nSam,10 6\nSam,5 4 9\n" * 8,
    "two.csv": "player,total\n" + "Sam,17\nAl,19\nSam,bust\nAl,20\n" * 3,
    "table.csv": ",left,right\nup,3,-1\ndown,-2,4\n",
    "friend.csv": "hand,stand\nhard 4..15,0\nhard 16,0.5\nhard 17..21,1\nsoft 12..18,0\n"
    "soft 19..21,1\n",
}
TYPED = "h\ns\ns\nh\nh\n" + "s\n" * 20  # the answers that `play` reads
LINES = (
    "matrix",
    "matrix 16 17/19 mix:16=0.3,17=0.7 slip:17,0.05 --against friend.csv --fractions",
    "equilibrium --tie second --fractions",
    "equilibrium --over soft --decks inf",
    "equilibrium --over all",
    "equilibrium --over all --rules wheel",
    "equilibrium --matrix table.csv --fractions",
    "outcomes 17 --seat second --against 16 --second-sees total",
    "tournament --seed 1",
    "tournament 17 feel:17,1 mix:16=1,18=1 --second-sees bust,count --hands 3e5 --seed 2",
    "tournament 55 60 --rules dice --precision 2e-3 --seed 3",
    "tournament 17 18 --rules eleven-cards --hands 1e5 --seed 4",
    "respond feel:17,1 --maximize wins",
    "advise A,7 --against 17",
    "advise 10,6 --against 17 --second-sees count --seen '3 cards'",
    "values --rules eleven-cards --against 17",
    "rank 15..18 --weight 15=3 --seat second",
    "rules",
    "rules ochko",
    "compare wheel eleven-cards",
    "fit hands.csv",
    "fit two.csv --decks inf",
    "play --against feel:17,1 --hands 6 --seed 1",
    "play --against mix:16=1,18=1 --hands 6 --seed 2 --seat second --second-sees total,count",
    "play --against 17 --hands 6 --seed 3 --decks inf --second-sees bust",
    "report page.html 16..18 --hands 1e4 --seed 1",
    "casino dealer --decks 1 --steps",
    "casino hand 8,8 A --decks 1 --surrender late",
    "casino chart --decks 2 --h17 --save chart.csv",
    "casino chart --rules textbook --hit-stand-only",
    "casino edge --decks inf --effects",
    "casino rules",
    "casino rules double-exposure",
    "casino count 4,9,K,5 --decks 1 --system ko",
    "casino removal --decks 1",
    "casino indices --decks 1",
    "casino simulate --rounds 3e5 --seed 1 --players 2 --ramp 1=1,2=4 --precision 1e-4",
    "casino simulate --rounds 1e5 --seed 2 --rules joker",
    "casino money --rounds 1e5 --bankroll 500 --bonus 100 --wagering 20 --sticky 50 "
    "--win-chance 40%",
    "casino chart --decks 1 --check dealer.csv",
)
FILES["dealer.csv"] = "hand,2,3,4,5,6,7,8,9,10,A\n" + "".join(
    f"{hand}{f',{code}' * 10}\n"
    for hand, code in (
        *((f"hard {total}", "HS"[total >= 17]) for total in range(4, 22)),
        *((f"soft {total}", "HS"[total >= 17]) for total in range(12, 22)),
        *((f"pair {card}", "HS"[card in ("9", "10")]) for card in [*map(str, range(2, 11)), "A"]),
    )
)
# A checkpoint's file → the run that it is part of, and the flag that gives the run's length.
CHECKPOINTS = {
    "tournament.json": ("tournament 17 feel:17,1 --against optimal --tie second", "--hands"),
    "casino.json": ("casino simulate --decks 1 --indices 4 --ramp 1=1,2=4", "--rounds"),
}
SAVED_AFTER, RESUMED_TO = 300_000, 600_000


def commands(group=None, prefix=""):
    """Command → each flag and argument → whether it takes a value, is required, and repeats."""
    found = {}
    for name, command in (group or get_command(make_app())).commands.items():
        if hasattr(command, "commands"):
            found |= commands(command, f"{name} ")
            continue
        found[prefix + name] = entries = {}
        arguments = [each for each in command.params if each.param_type_name == "argument"]
        for each in command.params:
            spellings = [*each.opts, *each.secondary_opts]
            for key in [f"argument {arguments.index(each)}"] if each in arguments else spellings:
                entries[key] = {
                    "takes a value": not getattr(each, "is_flag", False),
                    "required": each.required,
                    "repeats": each.multiple or each.nargs == -1,
                }
    return found


def library():
    """Public name → its parameters as [name, kind, default], and a class's attributes."""
    found = {}
    for package in (duel, duel.casino):
        for name in package.__all__:
            thing = getattr(package, name)
            entry = found[f"{package.__name__}.{name}"] = {"parameters": [], "attributes": []}
            if inspect.isfunction(thing) or dataclasses.is_dataclass(thing):
                entry["parameters"] = [
                    [
                        each.name,
                        each.kind.name,
                        None if each.default is each.empty else repr(each.default),
                    ]
                    for each in inspect.signature(thing).parameters.values()
                ]
            if inspect.isclass(thing):
                names = {*dir(thing), *getattr(thing, "__dataclass_fields__", ())}
                entry["attributes"] = sorted(each for each in names if not each.startswith("_"))
    return found


def shortened(document):
    if isinstance(document, dict):
        return {key: shortened(value) for key, value in document.items()}
    if isinstance(document, list):
        return [shortened(item) for item in document[:LONGEST_LIST]]
    return document


def write_inputs(folder):
    for name, text in FILES.items():
        (folder / name).write_text(text)


def record():
    pinned = HERE / duel.__version__
    pinned.mkdir()
    with tempfile.TemporaryDirectory() as folder:
        write_inputs(Path(folder))

        def answer(line):
            command = [sys.executable, "-m", "duel", *shlex.split(line), "--json"]
            done = subprocess.run(command, cwd=folder, input=TYPED, capture_output=True, text=True)
            assert done.stdout, done.stderr
            return {"status": done.returncode, "document": shortened(json.loads(done.stdout))}

        answers = {line: answer(line) for line in LINES}
        for name, (line, length) in CHECKPOINTS.items():
            answer(f"{line} {length} {SAVED_AFTER} --seed 5 --checkpoint {pinned / name}")
            resumed = f"{line} {length} {RESUMED_TO}"
            answers[f"{resumed} --checkpoint {name}"] = answer(f"{resumed} --seed 5")
    for name, found in (("commands", commands()), ("library", library()), ("answers", answers)):
        lines = ",\n".join(f"{json.dumps(key)}: {json.dumps(found[key])}" for key in found)
        (pinned / f"{name}.json").write_text(f"{{\n{lines}\n}}\n")


if __name__ == "__main__":
    record()
