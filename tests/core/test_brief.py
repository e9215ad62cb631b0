"""Every public result prints within one screen, and can be taken away as a dict or a table."""

import json
import re

import numpy as np
import pytest

import duel
from duel import casino
from duel.analyses.play import Match
from duel.casino.analyses.drill import Drill

SMALL = duel.Rules(decks="inf")
ENDLESS = casino.Rules(decks="inf")
ONE_DECK = casino.Rules(decks=1)
QUICK = {"rounds": 20_000, "seed": 1, "rules": ONE_DECK}


def fitted(folder):
    log = folder / "hands.csv"
    log.write_text("player,cards\n" + "Sam,10 7\nSam,9 3 K\nSam,A 5 Q 4\nSam,10 6\n" * 10)
    return duel.fit(log, rules=SMALL)


def checked(folder):
    from duel.output.dispatch import file_text

    (folder / "chart.csv").write_text(file_text(casino.chart(rules=ENDLESS), ".csv"))
    return casino.check_chart(folder / "chart.csv", rules=ONE_DECK)


def played(_):
    return Match(17, rules=SMALL, seed=1).review([])


def drilled(_):
    return Drill(rules=ENDLESS, seed=1).review()


MAKERS = {
    "AgentScore": lambda _: duel.score_agent(lambda seen: seen[0] < 15, 17),
    "Check": lambda _: duel.check([[1, -9], [8, 2]], 100, limits=[16, 17]),
    "Advice": lambda _: duel.advise("A 7", 17),
    "Comparison": lambda _: duel.compare(["wheel", "eleven-cards"]),
    "Equilibrium": lambda _: duel.equilibrium(),
    "Fit": fitted,
    "Matrix": lambda _: duel.matrix({f"{'long' * 30}\n{n}": 17 for n in range(40)}, rules=SMALL),
    "Outcomes": lambda _: duel.outcomes(17, rules=SMALL),
    "Ranking": lambda _: duel.rank(rules=SMALL),
    "Response": lambda _: duel.respond(17),
    "TableEquilibrium": lambda _: duel.equilibrium(matrix=np.eye(40)),
    "Tournament": lambda _: duel.tournament(rules=SMALL, hands=1_000, seed=1),
    "Values": lambda _: duel.values(17),
    "BasicStrategy": lambda _: casino.chart(rules=ENDLESS, hit_stand_only=True),
    "ChartCheck": checked,
    "Count": lambda _: casino.count("4 9 K 5", rules=ONE_DECK),
    "Dealer": lambda _: casino.dealer(rules=ENDLESS),
    "HandValues": lambda _: casino.hand("8 8", "A", rules=ENDLESS),
    "HouseEdge": lambda _: casino.edge(rules=ENDLESS),
    "Indices": lambda _: casino.indices(rules=ONE_DECK),
    "Money": lambda _: casino.money(bankroll=500, **QUICK),
    "Removal": lambda _: casino.removal(rules=ONE_DECK),
    "BestRamp": lambda _: casino.ramp(chip=5, **QUICK),
    "Bot": lambda _: duel.export(17, rules=SMALL),
    "Seats": lambda _: duel.seats([16, 17], rules=SMALL),
    "Review": played,
    "DrillReview": drilled,
    "Simulation": lambda _: casino.simulate(**QUICK),
}


def test_every_public_result_prints_briefly():
    from duel.core.results import Shown

    for package in (duel, casino):
        for name in set(package.__all__) - {"Rules", "Hand", "DuelError", "ProofError"}:
            assert not name[0].isupper() or getattr(package, name).__repr__ is Shown.__repr__, name
            assert not name[0].isupper() or name in MAKERS, name


def check_table(result):
    """Every form has the frame's rows, and no number in the frame is text."""
    frame, markdown, latex = result.to_frame(), result.to_markdown(), result.to_latex()
    rows = [line for line in markdown.splitlines() if line.startswith("|")]
    assert len(rows) - 2 == latex.count("\\\\\n") - 1 == len(frame)
    assert len({line.count(" | ") for line in rows}) == 1
    assert len(frame.columns)
    texts = [cell for cell in frame.to_numpy(object).flat if isinstance(cell, str)]
    assert not [text for text in texts if re.fullmatch(r"[-+]?[0-9]*\.[0-9]+%?", text)]


@pytest.mark.parametrize("kind", MAKERS)
def test_a_result_and_its_parts_fit_a_screen(kind, tmp_path):
    result = MAKERS[kind](tmp_path)
    assert str(result) == repr(result)
    assert json.loads(json.dumps(result.to_dict())) == result.to_dict()
    assert str(result).startswith(f"{kind}(")
    for part in (result, *(x for x in vars(result).values() if hasattr(x, "_repr_html_"))):
        lines = repr(part).splitlines()
        assert len(lines) <= 24
        assert max(map(len, lines)) <= 80
        check_table(part)


def test_the_answer_is_in_what_is_printed():
    assert "first={'17': 1}" in str(duel.equilibrium())
    assert "17 0.0178" in " ".join(str(duel.matrix([16, 17])).split())
