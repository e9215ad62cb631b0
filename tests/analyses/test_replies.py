"""Best replies, advice and rankings in the standard game, and their commands.

The figures come from a separate enumeration of every pair of finished hands, itself checked by
dealing card by card in fractions.
"""

import pytest

import duel


def close(expected):
    return pytest.approx(expected, abs=1e-10)


@pytest.mark.parametrize(
    ("opponent", "edge"),
    [
        ("12", 0.164071728222),
        ("17", 0.003963645743),
        ("21", 0.655287112242),
        ("feel:17,1", 0.042992826689),
        ("17/19", 0.000043148880),
    ],
)
def test_the_best_reply(opponent, edge):
    assert duel.respond(opponent).edge == close(edge)
    assert duel.exploitability(opponent) == close(edge)


def test_edges_beyond_limits():
    assert duel.matrix("17/19", "17").edge.array.item() == close(0.003885322404)
    assert duel.matrix("17", "feel:17,1").edge.array.item() == close(0.037174133466)


def test_a_reply_stands_beside_the_best_simple_ones(cli):
    found = cli("respond 17 --json").json
    assert (found["best_limit"], found["best_limit_edge"]) == ("17", close(0))
    assert (found["best_pair"], found["best_pair_edge"]) == ("17/19", close(0.003885322404))
    shown = cli("respond 17").stdout
    assert "Stand on hard 17 or more and on soft 19 or more." in shown
    assert "+0.3964%" in shown
    assert max(map(len, shown.splitlines())) <= 80


def test_winning_most_often_costs_edge(cli):
    found = cli("respond 17 --maximize wins --json").json
    assert (found["win"], found["best_limit"]) == (close(0.427927089427), "14")
    assert found["best_limit_edge"] < 0
    assert found["edge"] + found["edge_given_up"] == close(0.003963645743)


@pytest.mark.parametrize(
    ("opponent", "options", "rules"),
    [
        ("feel:17,1", "", ""),
        ("17", "--maximize wins", "--decks inf"),
        ("17", "--seat second", "--second-sees bust,count"),
        ("9", "--seat second", "--second-sees cards --target 11"),
    ],
)
def test_a_saved_reply_plays_exactly_the_same(cli, opponent, options, rules):
    reply = cli(f"respond {opponent} {options} {rules} --save reply.csv --json").json
    if reply["seat"] == "first":
        table = cli(f"matrix reply.csv --against {opponent} {rules} --json").json
        played = table["edge"][0][0], table["win"][0][0]
    else:
        table = cli(f"matrix {opponent} --against reply.csv {rules} --json").json
        played = -table["edge"][0][0], table["loss"][0][0]
    assert played == pytest.approx((reply["edge"], reply["win"]), abs=1e-13)


def test_a_reply_is_drawn(cli, tmp_path):
    assert cli("respond 17 --plot reply.svg").code == 0
    assert "The best reply to 17" in (tmp_path / "reply.svg").read_text(encoding="utf-8")


def test_a_reply_is_ready_for_totals_that_its_opponent_never_shows():
    rules = duel.Rules(second_sees="total")
    reply = duel.respond("17", rules=rules, seat="second").strategy
    assert duel.matrix("12", reply, rules=rules).edge.array.item() == close(
        -duel.respond("12", rules=rules, seat="second").edge
    )


@pytest.mark.parametrize(
    ("cards", "total", "soft", "stand", "hit"),
    [
        ("10 6", 16, False, -0.440091945887, -0.317651903435),
        ("K♠ 6♥", 16, False, -0.440091945887, -0.317651903435),
        ("A,7", 18, True, 0.000172351756, 0.013730038171),
    ],
)
def test_advice_against_17(cli, cards, total, soft, stand, hit):
    found = cli("advise --against 17 --json", cards).json
    assert (found["total"], found["soft"], found["action"]) == (total, soft, "hit")
    assert (found["stand"], found["hit"]) == close((stand, hit))


def test_advice_in_words(cli):
    shown = cli("advise '10 6'").stdout
    assert "against optimal" in shown
    assert "Hit: it is better by" in shown
    assert "busts is 60.00%" in shown  # 3 sixes, 12 sevens to nines and 15 tens, of 50 cards


def test_advice_uses_what_was_seen(cli):
    line = "advise '10 8' --against 17 --second-sees total --json --seen"
    behind, ahead = cli(line, "total 19").json, cli(line, "bust").json
    assert (behind["seat"], behind["action"], behind["stand"]) == ("second", "hit", close(-1))
    assert (ahead["action"], ahead["stand"]) == ("stand", close(1))


def test_the_mean_against_all_limits_does_not_pick_the_equilibrium(cli):
    ranking = cli("rank --json").json["ranking"]
    safest = min(ranking, key=lambda entry: entry["exploitability"])
    assert (ranking[0]["strategy"], ranking[0]["worst_against"]) == ("16", "17")
    assert ranking[0]["worst"] == close(-0.017799486836)
    assert (safest["strategy"], safest["exploitability"]) == ("17", close(0.003963645743))
    assert "17 is safer" in " ".join(cli("rank").stdout.split())


def test_a_weight_tilts_the_field(cli):
    found = cli("rank 16 --against 17 --against 18 --weight 18=3 --json").json
    assert found["field"] == {"17": 0.25, "18": 0.75}
    assert found["ranking"][0]["edge"] == close((-0.017799486836 + 3 * 0.009125174252) / 4)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("advise 'A A A A A'", "4"),
        ("advise '10 10 5'", "bust"),
        ("advise 10", "starts with 2 cards"),
        ("advise '10 X'", "X"),
        ("advise '10 6' --seen bust", "do not show"),
        ("advise '10 6' --second-sees bust --seen bust --seat first", "sees nothing"),
        ("advise '10 6' --second-sees total --seat second --against 17", "say all that was seen"),
        ("advise 'A A A' --second-sees cards --seen 'cards A A 5' --against 17", "does not hold"),
        ("respond 16..17", "one strategy"),
        ("respond 17 --maximize luck", "maximize"),
        ("rank 16 17 --weight 18=2", "not in the field"),
        ("rank 16 17 --weight 17=-1", "0 or more"),
        ("rank 17 --weight 17=0", "all 0"),
    ],
)
def test_bad_input_is_refused(cli, line, cause):
    done = cli(line)
    assert (done.code, done.stdout) == (2, "")
    assert cause in " ".join(done.stderr.split())
