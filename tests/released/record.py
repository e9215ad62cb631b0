"""Records what a release offers: its commands, its library, their answers and the files it stores.

To pin a new release, run `python -m tests.released.record` from the project's folder. It writes a
folder here that is named for the version. Of the release before, then keep only the stored files.
"""

import inspect
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from typer.main import get_command

import duel
from duel.cli import make_app
from tests.released import usage

HERE = Path(__file__).parent
LONGEST_LIST = 12  # of a longer list, only the start is pinned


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
    """Public name → its parameters as [name, kind, whether required], and a class's attributes."""
    found = {}
    for package in (duel, duel.casino):
        for name in package.__all__:
            thing = getattr(package, name)
            entry = found[f"{package.__name__}.{name}"] = {"parameters": [], "attributes": []}
            if inspect.isfunction(thing) or name in ("Rules", "Hand"):
                entry["parameters"] = [
                    [each.name, each.kind.name, each.default is each.empty]
                    for each in inspect.signature(thing).parameters.values()
                ]
            if inspect.isclass(thing):
                entry["attributes"] = sorted({*dir(thing), *getattr(thing, "__annotations__", ())})
                entry["attributes"] += getattr(thing, "__dataclass_fields__", ())
    return found


def documented(names):
    """The library, with only those attributes that the reference pages show."""
    pages = (HERE.parents[1] / "docs/reference" / name for name in ("library.md", "json.md"))
    spans = re.findall(r"`([^`]*)`", "".join(page.read_text("utf-8") for page in pages))
    words = {word for word in re.findall(r"\w+", " ".join(spans)) if not word.startswith("_")}
    return {
        name: entry | {"attributes": sorted(words.intersection(entry["attributes"]))}
        for name, entry in names.items()
    }


def shortened(document):
    if isinstance(document, dict):
        return {key: shortened(value) for key, value in document.items()}
    if isinstance(document, list):
        return [shortened(item) for item in document[:LONGEST_LIST]]
    return document


def value_of(call):
    return json.loads(json.dumps(eval(call, {"duel": duel, "np": np})))


def write_inputs(folder):
    for name, text in usage.FILES.items():
        (folder / name).write_text(text)


def _run(line):
    command = [sys.executable, "-m", "duel", *shlex.split(line)]
    done = subprocess.run(command, input=usage.TYPED, capture_output=True, text=True)
    assert done.stdout, (line, done.stderr)
    return done


def _answer(line):
    done = _run(f"{line} --json")
    return {"status": done.returncode, "document": shortened(json.loads(done.stdout))}


def record():
    pinned = HERE / duel.__version__
    (pinned / "stored").mkdir(parents=True)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        write_inputs(Path(folder))
        answers = {line: _answer(line) for line in usage.COMMANDS}
        answers |= {call: value_of(call) for call in usage.CALLS}
        for name, (writes, opens) in usage.STORED.items():
            printed = _run(writes.format(name)).stdout
            if "{}" not in writes:
                Path(name).write_text(printed)
            shutil.copy(name, pinned / "stored")
            answers[name] = _answer(opens.format(name))
        for name, line in usage.BOTS.items():
            _run(line.format(pinned / "stored" / name))
        os.chdir(HERE)
    parts = {"commands": commands(), "library": documented(library()), "answers": answers}
    for name, found in parts.items():
        lines = ",\n".join(f"{json.dumps(key)}: {json.dumps(found[key])}" for key in found)
        (pinned / f"{name}.json").write_text(f"{{\n{lines}\n}}\n")


if __name__ == "__main__":
    record()
