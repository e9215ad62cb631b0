"""The drill: its answers against the chart, the count and the indices; its costs; its dialogue."""

import io
from collections import Counter

import numpy as np
import pytest

from duel import casino
from duel.casino.analyses.drill import Drill
from duel.casino.charts import ROWS, CasinoChart
from duel.cli import make_app
from duel.core.errors import DuelError
from duel.game.cards import card_names

HI_LO = dict.fromkeys(range(2, 7), 1) | {7: 0, 8: 0, 9: 0, 10: -1, 1: -1}


def answered(drill, how_many, answer=lambda question: question.best):
    """The questions that were asked."""
    questions = []
    for _ in range(how_many):
        questions.append(drill.question)
        drill.answer(answer(drill.question))
    return questions


def hard_and_soft_total(cards):
    soft = 1 in cards and sum(cards) <= 11
    return f"{'soft' if soft else 'hard'} {sum(cards) + 10 * soft}"


@pytest.mark.parametrize(
    "rules",
    [
        casino.Rules(),
        casino.Rules(decks="inf", h17=True, surrender="early", peek=False, double="10-11"),
        casino.Rules(decks="inf", variant="double-exposure", split_hands=1),
        casino.Rules(variant="joker"),
    ],
    ids=repr,
)
def test_the_right_answer_is_the_charts_for_the_cards_shown(rules):
    chart = casino.chart(rules=rules)
    words = {"H": "hit", "S": "stand", "D": "double", "P": "split", "R": "surrender"}
    for question in answered(Drill(rules=rules, seed=1), 300):
        cards, dealer = question.cards, question.dealer
        pair = len(cards) == 2 and cards[0] == cards[1]
        row = f"pair {card_names(cards[:1])}" if pair else hard_and_soft_total(cards)
        column = hard_and_soft_total(dealer) if rules.exposed else card_names(dealer)
        code = chart.codes[ROWS.index(row), chart.columns.index(column)]
        wishes = [words[letter] for letter in code + "H"]
        assert question.best == next(wish for wish in wishes if wish in question.costs)
        assert ("split" in question.costs) == (pair and rules.split_hands != 1)
        assert len(cards) == 2 or set(question.costs) == {"hit", "stand"}
        assert question.cost(question.best) == 0 <= min(question.costs.values())


def test_a_mistake_costs_what_the_same_wrong_cell_adds_to_the_house_edge():
    drill, best = Drill(seed=2, bet=25, hands_per_hour=80), casino.chart()
    while drill.question.decision != "hard 13 v 4":
        drill.answer(drill.question.best)
    codes = best.codes.copy()
    codes[ROWS.index("hard 13"), best.columns.index("4")] = "H"
    (wrong,) = casino.check_chart(CasinoChart(best.columns, codes)).wrong
    marked = drill.answer("h")
    assert not marked.right
    assert marked.hourly_cost == pytest.approx(wrong.cost * 25 * 80, rel=0.01)
    (mistake,) = drill.review().mistakes
    assert drill.review().hourly_cost == mistake.hourly_cost == marked.hourly_cost / mistake.asked


def test_it_asks_most_about_what_costs_most():
    stakes = Drill().subject.stakes
    asked = Counter(q.decision for seed in range(30) for q in answered(Drill(seed=seed), 20))
    by_stake = [asked[decision] for decision in sorted(stakes, key=stakes.get)]
    cheap, middling, dear = map(sum, np.array_split(by_stake, 3))
    assert 3 * cheap < 1.5 * middling < dear


def test_a_miss_comes_back_until_it_is_learnt():
    drill = Drill(seed=3)
    missed = drill.question.decision
    drill.answer(next(each for each in drill.question.costs if each != drill.question.best))
    asked = [question.decision for question in answered(drill, 60)]
    assert asked[0] != missed
    assert asked[:20].count(missed) == asked.count(missed) == 2


def test_the_count_runs_through_real_shoes():
    seen, shoes, kinds = [], 0, Counter()
    drill = Drill("count", seed=4)
    for question in answered(drill, 200):
        kinds[question.decision] += 1
        if question.cards:
            seen = [*([] if question.shuffled else seen), *question.cards]
            shoes += question.shuffled
            assert float(question.best) == sum(map(HI_LO.get, seen))
            assert len(seen) < 312 * 0.75 + 8
            assert all(seen.count(card) <= 24 for card in range(1, 10))
            assert (
                question.cost(str(question.exact + 2)) > question.cost(str(question.exact - 1)) > 0
            )
        else:
            true = question.before / question.decks
            assert question.accepts(str(np.floor(true)))
            assert question.accepts(str(np.ceil(true)))
            assert not question.accepts(str(true + 1))
    assert shoes > 1
    assert len(kinds) == 2
    assert drill.review().right == 200


def test_indices_are_asked_on_both_sides_and_agree_with_the_chart_at_that_count():
    questions = answered(Drill("indices", seed=5), 150)
    chart = casino.chart(true_count=2)
    at_two = [q for q in questions if q.count == 2 and len(q.cards) == 2]
    assert len({question.best for question in at_two}) > 2
    for question in at_two:
        row, column = question.decision.split(" v ")
        code = chart.codes[ROWS.index(row), chart.columns.index(column)]
        assert code[0] == ("P" if question.best == "split" else question.best[0].upper())
    assert {q.best for q in questions if q.decision == "insurance"} == {"insure", "decline"}


def test_ones_own_indices_are_the_right_answers_and_a_wider_miss_costs_more(tmp_path):
    (path := tmp_path / "mine.txt").write_text("insurance: 3\n")
    questions = {q.count: q for q in answered(Drill("indices", indices=path, seed=6), 60)}
    assert sorted(questions) == list(range(7))
    assert [questions[count].best for count in (2, 3)] == ["decline", "insure"]
    assert questions[6].cost("decline") > questions[4].cost("decline") > 0
    assert questions[0].cost("insure") > questions[2].cost("insure") > 0


def test_an_answer_that_is_not_offered_changes_nothing():
    drill = Drill(seed=1)
    question = drill.question
    with pytest.raises(DuelError, match="not an answer"):
        drill.answer("r")
    assert drill.question is question
    assert not drill.marked


@pytest.mark.parametrize("ending", ["q\n", ""])
def test_the_review_follows_quitting_and_a_seed_repeats_it(cli, ending):
    typed = "H\nwhat\nstand\nh\nh\n" + ending
    run = cli("casino drill --json", stdin=typed)
    assert run.json["questions"] == 4 == len(run.json["answers"])
    assert "Here you can type h to hit" in run.stderr
    assert cli("casino drill --json --seed", run.json["seed"], stdin=typed).json == run.json


class ThenCtrlC(io.StringIO):
    """Input from someone who types these lines and then presses Ctrl-C."""

    def readline(self):
        if line := super().readline():
            return line
        raise KeyboardInterrupt


def test_ctrl_c_ends_with_the_cost(cli, monkeypatch, capsys):
    typed, arguments = "hit\n" * 5, ["casino", "drill", "--seed", "1"]
    cost = cli("casino drill --seed 1 --questions 5 --json", stdin=typed).json["hourly_cost"]
    monkeypatch.setattr("sys.stdin", ThenCtrlC(typed))
    with pytest.raises(SystemExit) as ending:
        make_app(arguments)(arguments)
    assert ending.value.code == 0
    assert cost > 0
    last_line = capsys.readouterr().out.splitlines()[-1]
    assert last_line == f"Your mistakes would cost {cost:.2f} an hour."


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("cout", "count"),
        ("count --decks inf", "nothing to count"),
        ("count --indices 18", "no indices"),
        ("--indices 0", "at least one"),
        ("--ramp 1=2", "flat bets"),
        ("--questions 0", "from 1 to"),
        ("--bet -1", "bet must be"),
    ],
)
def test_bad_settings_name_their_cause(cli, line, cause):
    run = cli(f"casino drill {line}")
    assert run.code == 2
    assert cause in run.stderr
