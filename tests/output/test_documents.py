"""Results as JSON, apart from any terminal."""

import json
import subprocess
import sys

import pytest

import duel
from duel.output.documents import document, json_text


@pytest.mark.parametrize(
    "line", ["matrix", "respond 17", "rules", "values --rules wheel", "casino chart --decks inf"]
)
def test_json_loads_neither_rich_nor_the_text(line):
    script = "import sys; from duel.__main__ import main\n"
    script += "try: main()\nfinally: print(*sys.modules, file=sys.stderr)"
    command = [sys.executable, "-c", script, *line.split(), "--json"]
    loaded = set(subprocess.run(command, capture_output=True, text=True, check=True).stderr.split())
    assert "duel.output.documents" in loaded
    assert not loaded & {"rich", "duel.output.text"}


def test_a_result_has_the_document_that_its_command_prints(cli):
    for line, result in (("advise 10,6", duel.advise("10,6")), ("respond 17", duel.respond(17))):
        assert json.loads(json_text(document(result))) == cli(line, "--json").json
