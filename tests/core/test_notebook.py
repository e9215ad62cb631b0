"""Results as arrays, and as tables in a notebook."""

from xml.etree import ElementTree

import numpy as np

import duel

TOY = {"cards": {1: 3, 2: 2, 4: 3}, "target": 7, "ace_bonus": 3}


def test_arrays_and_nashpy():
    table = duel.matrix([16, 17], "15..17", fractions=True)
    first, second = table.to_nashpy().payoff_matrices
    assert first.tolist() == (-second).tolist() == np.asarray(table, float).tolist()
    assert first[1, 0] == float(table.edge[17, 15])


def texts(result):
    page = ElementTree.fromstring(result._repr_html_())
    return [text.strip() for text in page.itertext()]


def test_notebook_tables_hold_the_figures_and_escape_names():
    rules, named = duel.Rules(**TOY), {"<b>&": 5, "six": 6}
    table = duel.matrix(named, rules=rules)
    edge = table.edge["<b>&", "six"]
    assert {"<b>&", f"{edge:.6g}"} <= set(texts(table.edge))
    assert {"<b>&", f"{100 * edge:+#.3g}"} <= set(texts(table))
    for result in (duel.equilibrium(named, rules=rules), duel.rank(named, rules=rules)):
        assert "<b>&" in " ".join(texts(result))
    assert "A A" in texts(duel.values(5, rules=rules))
    large = duel.equilibrium(matrix=np.ones((60, 2))).matrix
    assert "Showing the first 50 of 60 rows." in texts(large)


def test_a_result_without_a_description_leaves_a_notebook_to_print_it():
    assert duel.score_agent(lambda seen: seen[0] < 15, 17)._repr_html_() is None


def test_a_dict_is_what_json_prints(cli):
    assert duel.matrix([16, 17]).to_dict() == cli("matrix 16 17 --json").json
    assert duel.respond(17).to_dict() == cli("respond 17 --json").json


def test_every_result_type_shows_in_a_notebook():
    for package in (duel, duel.casino):
        for name in set(package.__all__) - {"Rules", "Hand", "DuelError", "ProofError"}:
            assert not name[0].isupper() or hasattr(getattr(package, name), "_repr_html_"), name
