"""Every kind of strategy works in every analysis, and they all tell the same story."""

import pytest

import duel

CHART = """hand,stand
hard 2..15,hit
hard 16,0.25
hard 17..21,stand
soft 11..17,hit
soft 18..21,stand
A 7,hit
"""


def chart_file(rules, folder):
    (folder / "friend.csv").write_text(CHART)
    return str(folder / "friend.csv")


def hunch(hand):
    if hand.seen.bust or hand.total >= 18:
        return 1
    return 0.7 if hand.total >= 15 and len(hand.cards) > 2 else 0


KINDS = {
    "limit": lambda *_: "17",
    "pair": lambda *_: "16/19",
    "mixture": lambda *_: "mix:14=0.3,18/19=0.7",
    "feel": lambda *_: "feel:16,1.5",
    "slip": lambda *_: "slip:mix:optimal=3,random=1,0.1",
    "chart": chart_file,
    "optimal": lambda *_: "optimal",
    "function": lambda *_: hunch,
    "reply": lambda rules, _: duel.respond("15", rules=rules).strategy,
}
RULES = {
    "standard": duel.Rules(),
    "unlike seats": duel.Rules(second_sees="bust", tie="first", natural=1.5, charlie=5),
}


def close(expected):
    return pytest.approx(expected, abs=1e-11)


@pytest.mark.parametrize("rules", RULES.values(), ids=RULES)
@pytest.mark.parametrize("kind", KINDS)
def test_a_strategy_plays_the_same_everywhere(kind, rules, tmp_path):
    strategy = KINDS[kind](rules, tmp_path)
    field = {"it": strategy, "stays": "2"}  # "stays" never draws, so it never busts
    table = duel.matrix(field, rules=rules)

    dealt = duel.tournament(field, rules=rules, hands=200_000, seed=1, jobs=1)
    assert dealt.exact.array == close(table.edge.array)
    assert dealt.agrees
    assert (abs(dealt.edge.array - table.edge.array) < 4.5 * dealt.stderr.array).all()

    solved = duel.equilibrium(field, rules=rules)
    assert solved.first == solved.second == {"it": 1}
    assert solved.value == close(table.edge["it", "it"])

    reply = duel.respond(strategy, rules=rules, seat="second")
    assert reply.edge >= -table.edge["it", "it"] - 1e-11
    assert duel.matrix(strategy, reply.strategy, rules=rules).edge.array.item() == close(
        -reply.edge
    )

    ends = duel.outcomes(strategy, rules=rules)
    assert min(ends.totals.values()) > 0
    assert sum(ends.totals.values()) == close(1)
    against_limits = duel.matrix(strategy, "12..21", rules=rules)
    assert ends.edge_floor.value == close(against_limits.edge.array.min())
    if rules.symmetric:  # a player who always busts draws just when this one busts too
        busting = duel.matrix(strategy, lambda hand: 0, rules=rules)
        assert ends.totals["bust"] == close(busting.draw.array.item())
