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


def cells(result):
    page = ElementTree.fromstring(result._repr_html_())
    return [cell.text for cell in page.iter() if cell.tag in ("td", "th", "caption")]


def test_notebook_tables_hold_the_figures_and_escape_names():
    rules, named = duel.Rules(**TOY), {"<b>&": 5, "six": 6}
    table = duel.matrix(named, rules=rules)
    figure = f"{table.edge['<b>&', 'six']:.6g}"
    for result in (table, table.edge, duel.equilibrium(named, rules=rules)):
        assert {"<b>&", figure} <= set(cells(result))
    assert "<b>&" in cells(duel.rank(named, rules=rules))
    assert figure in cells(duel.equilibrium(matrix=table))
    assert "A A" in cells(duel.values(5, rules=rules))
    large = duel.equilibrium(matrix=np.ones((60, 2))).matrix
    assert "Showing the first 50 of 60 rows" in cells(large)


def test_every_result_type_shows_in_a_notebook():
    for package in (duel, duel.casino):
        for name in set(package.__all__) - {"Rules", "Hand", "DuelError", "ProofError"}:
            assert not name[0].isupper() or hasattr(getattr(package, name), "_repr_html_"), name
