"""A user's own zero-sum table."""

from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import duel

# Worked by hand: the third column is dominated, and the rest is solved by the 2 × 2 formula.
TABLE = [[Fraction(1, 2), Fraction(-1, 4), 2], [-1, Fraction(3, 4), 3]]
NUMBERED, NAMED = ("12", "123"), ("ab", "xyz")
HEAD = 'NFG 1 R "t" { "p" "q" } '


def solve(text, **options):
    Path("t.txt").write_text(text, encoding="utf-8")
    return duel.equilibrium(matrix="t.txt", **options)


@pytest.mark.usefixtures("cli")
@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("0.5,-0.25,2\n-1,0.75,3", NUMBERED),
        ("5.0e-01 -2.5e-01 2\n-1 0.75 3", NUMBERED),
        ("0.500,-0.250,2.000\n-1.000,0.750,3.000", NUMBERED),
        ("0,5;-0,25;2,000\n-1;0,75;3", NUMBERED),
        ("[[0.5, -0.25, 2], [-1, 0.75, 3]]", NUMBERED),
        (",x,y,z\na,1/2,-1/4,2\nb,-1,3/4,3", NAMED),
        ("Mine, May\n\nwho,x,y,z,\na,50%,−25%,200%,\n\nb,-100%,75%,300%,\n\nBy me", NAMED),
        ("x\ty\tz\na\t0,5\t-0,25\t2\nb\t-1\t0,75\t3", NAMED),
        (",,,,\n,,x,y,z\n,a,.5,-.25,2\n,b,-1,.75,3", NAMED),
        ("x,y,z\n.5,-.25,2\n-1,.75,3", ("12", "xyz")),
        ("Title\na,.5,-.25,2\nb,-1,.75,3", ("ab", "123")),
        ("Title\nedge,7,8,9\n4,.5,-.25,2\n5,-1,.75,3", ("45", "789")),
        (",7,8,9\n4,.5,-.25,2\n5,-1,.75,3", ("45", "789")),
        (HEAD + "{ 2 3 }\n1/2 -1/2 -1 1 -.25 .25 .75 -.75 2 -2 3 -3", NUMBERED),
        (
            HEAD + '{ { "a" "b" } { "x" "y" "z" } } "a \\" note"\n{ { "" 3, -2 } { "" 2, -1 }\n'
            '{ "" 3/4, 1/4 } { "" -1/4, 5/4 } { "" -1, 2 } { "}" .5, .5 } }\n6 5 4 3 2 1',
            NAMED,
        ),
    ],
)
def test_every_form_gives_the_same_answer(text, names):
    result = solve(text, fractions=True)
    assert result.matrix.array.tolist() == TABLE
    assert result.value == Fraction(1, 20)
    assert result.first == dict(zip(names[0], (Fraction(7, 10), Fraction(3, 10)), strict=True))
    assert result.second == dict(zip(names[1], (Fraction(2, 5), Fraction(3, 5)), strict=False))


@pytest.mark.usefixtures("cli")
@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,2\n3\n4,5", "line 2: This row ends at cell 1"),
        ("1\n2,3\n4,5", "line 2: This row ends at cell 2"),
        ("1,oops,3\n4,5,6", "line 1: Cell 2: Cannot read 'oops'"),
        ("oops,5,3\n4,5,6", "line 1: Cell 1: Cannot read 'oops'"),
        ("5,2,3\n4,,6", "line 2: Cell 2: It is empty"),
        (",-.25,2\n-1,.75,3", "line 1: The top left cell is empty"),
        ("n/a,-.25,2\n-1,.75,3", "line 1: Cell 1"),
        ("1,2\nnan,3", "line 2: Cell 1"),
        (",x,y\na,1,2\nb,,", "line 3"),
        (",x,x\na,1,2", "Two columns are named 'x'"),
        (",x,y\na,1,2\nTotal,1,2", "looks like a summary"),
        ("1.250;2\n3;4", "could be 1.25 or 1250"),
        ("0,1,2\n.5,.2,.1\n.3,.4,.7", "names or payoffs"),
        ("x,a,b\n16,.1,.2\n17,.3,.4", "names or payoffs"),
        ("1e999,1\n2,3", "between -1e100 and 1e100"),
        ("words\nonly", "no table of numbers"),
        pytest.param("1,1\n" * 501, "over 500 rows", id="long"),
        ('{"rows": ["a"]}', "needs the lists"),
        (HEAD + "{ 2 2 }\n1 -1\n2 -1\n3 -3\n4 -4", "line 3: .* row '2', column '1'"),
        (HEAD + "{ 2 2 }\n1 -1", "ends where a payoff"),
        (HEAD + "{ 1 1 }\n1 -1 2", "after the last"),
        (HEAD + "{ 99999999 2 }", "over 500 rows"),
        (HEAD + '{ 1 1 } { { "" 1, -1 } } 2', "no outcome 2"),
        ('NFG 1 R "t" { "p" "q" "r" } { 1 1 1 } 0 0 0', "two players"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(text, message):
    with pytest.raises(duel.DuelError, match=message):
        solve(text)


@pytest.mark.parametrize("cells", [[], [1, 2], [[1], [2, 3]], [[np.nan]], [[None]], [[1j]], 3])
def test_a_bad_array_is_refused(cells):
    with pytest.raises(duel.DuelError):
        duel.equilibrium(matrix=cells)


@settings(max_examples=25)
@given(st.integers(0, 999), st.integers(1, 6), st.integers(1, 6), st.integers(-30, 30))
def test_the_mixtures_guarantee_the_value_at_any_scale(seed, height, width, power):
    cells = np.random.default_rng(seed).integers(-5, 6, (height, width))
    result = duel.equilibrium(matrix=cells * 10.0**power)
    first = np.array([result.first.get(name, 0) for name in result.matrix.rows])
    second = np.array([result.second.get(name, 0) for name in result.matrix.columns])
    value = pytest.approx(result.value / 10.0**power, abs=1e-9)
    assert (first @ cells).min() == value
    assert (cells @ second).max() == value


def test_the_command(cli):
    usual = cli("equilibrium 16..19 --tie second --json").json
    cli("matrix 16..19 --tie second --out m.csv")
    own = cli("equilibrium --matrix m.csv --json").json
    assert {"regrets", "dominated", "margin", "rules"} <= own.keys() <= usual.keys()
    for key in ("value", "first", "second"):
        assert own[key] == pytest.approx(usual[key])
    assert own["exploitability"] < 1e-14
    words = cli("equilibrium --matrix m.csv --fractions --plot m.svg").stdout
    assert "verified in fractions" in words
    assert not any(word in words for word in ("hand", "limit", "stake", "stop", "Rules"))
    assert "<svg" in Path("m.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize("more", ["17", "--over limits", "--decks 1", "--rules x", "--save a.csv"])
def test_a_table_takes_nothing_else(cli, more):
    run = cli(f"equilibrium --matrix m.csv {more}")
    assert (run.code, "leave out" in run.stderr) == (2, True)
