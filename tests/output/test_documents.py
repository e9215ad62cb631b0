"""Results as JSON, apart from any terminal."""

import json
import subprocess
import sys

import numpy as np
import pytest

import duel
from duel.output.dispatch import document
from duel.output.documents import json_text


@pytest.mark.parametrize(
    "line",
    [
        "matrix",
        "equilibrium",
        "respond 17",
        "rules",
        "values --rules wheel",
        "casino chart --decks inf",
    ],
)
def test_json_loads_neither_rich_nor_matplotlib(line):
    script = "import sys; from duel.__main__ import main\n"
    script += "try: main()\nfinally: print(*sys.modules, file=sys.stderr)"
    command = [sys.executable, "-c", script, *line.split(), "--json"]
    loaded = set(subprocess.run(command, capture_output=True, text=True, check=True).stderr.split())
    assert "duel.output.documents" in loaded
    assert not loaded & {"rich", "matplotlib"}


def test_a_result_has_the_document_that_its_command_prints(cli):
    for line, result in (("advise 10,6", duel.advise("10,6")), ("respond 17", duel.respond(17))):
        assert json.loads(json_text(document(result))) == cli(line, "--json").json


def test_what_json_cannot_hold_is_null_at_any_depth():
    figures = {"one": float("nan"), "many": {"cells": np.array([[1.5, np.inf]])}}
    assert json.loads(json_text(figures)) == {"one": None, "many": {"cells": [[1.5, None]]}}


def test_fractions_come_beside_their_decimals():
    # Each player mixes 2/5 and 3/5 to leave the other indifferent: 2·2/5 − 3/5 = −2/5 + 3/5 = 1/5.
    result = duel.equilibrium(matrix=[[2, -1], [-1, 1]], fractions=True)
    found = json.loads(json_text(document(result)))
    assert (found["value"], found["value_fraction"]) == (0.2, "1/5")
    assert list(found["first_fractions"].values()) == ["2/5", "3/5"]
    assert list(result.earnings(0).values()) == pytest.approx([0.2, 0.2])
    assert list(result.earnings(1).values()) == pytest.approx([-0.2, -0.2])
