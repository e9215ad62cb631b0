"""Exported bots, run in Python and in Node on every position, against the library.

Without Node its tests are skipped, or fail if DUEL_REQUIRE_NODE is set.
"""

import json
import os
import runpy
import shutil
import subprocess
from functools import cache
from itertools import combinations_with_replacement, product

import pytest

import duel
from duel.analyses.lineup import resolve_one
from duel.engines.exact.game import Game
from duel.engines.exact.plans import stand_chances
from duel.engines.turns.scripts import shortened
from duel.game.hands import as_sight
from duel.game.policy import Strategy, detail_needed
from duel.game.rules import SEAT_NAMES
from duel.game.scoring import ending_of
from duel.game.state import CHANCE, HIT, NOBODY, State

ASK = """
import { readFileSync } from "node:fs";
import { standChance } from "./bot.mjs";
const ask = (call) => { try { return standChance(...call); } catch (error) { return error.name; } };
console.log(JSON.stringify(JSON.parse(readFileSync(0)).map(ask)));
"""


def in_python(strategy, calls, folder, **options):
    duel.export(strategy, folder / "bot.py", **options)
    stand_chance = runpy.run_path(folder / "bot.py")["stand_chance"]

    def ask(call):
        try:
            return stand_chance(*call)
        except ValueError:
            return "RangeError"

    return list(map(ask, calls))


def in_node(strategy, calls, folder, **options):
    if not shutil.which("node"):
        (pytest.fail if "DUEL_REQUIRE_NODE" in os.environ else pytest.skip)("no node on PATH")
    duel.export(strategy, folder / "bot.mjs", **options)
    (folder / "ask.mjs").write_text(ASK)
    command = ["node", folder / "ask.mjs"]
    return json.loads(subprocess.check_output(command, input=json.dumps(calls), text=True))


each_language = pytest.mark.parametrize("run", [in_python, in_node])


@each_language
def test_optimal_on_every_hand_of_the_standard_game(run, tmp_path):
    rules, book = duel.Rules(), duel.equilibrium(over="all").playbooks["first"]
    hands = [cards for cards in Game(rules).hands[0].cards if len(cards) > 1]
    hands += combinations_with_replacement(range(8, 11), 3)
    expected = [1 if ending_of(cards, rules) else book(duel.Hand(cards)) for cards in hands]
    assert len(hands) > 1_900
    assert run("optimal", [[cards[::-1]] for cards in hands], tmp_path) == expected


def library_chance(strategy, rules, seat):
    if rules.in_turns:
        from duel.engines.turns.game import turn_game

        return turn_game(rules).stand_chance
    game = Game(rules, detail_needed([strategy]))
    chances = cache(lambda policy: stand_chances(game, policy, seat))

    def chance(policy, known):
        seen = known.seen._replace(cards=None) if game.hands[0].counts is None else known.seen
        sight = game.sights_of(seat).index(as_sight(seen, rules))
        return float(chances(policy)[sight][game.hands[seat].find(known.cards)])

    return chance


@cache
def every_choice(name, rules, seat):
    """Each call that a game can make of the bot, and the share of hands that then stand."""
    strategy = resolve_one(name, rules, seat)
    chance, found = library_chance(strategy, rules, seat), {}

    def walk(state, reach):
        if state.to_move == NOBODY or not any(reach):
            return
        if state.to_move in (CHANCE, 1 - seat):
            for action in state.legal_actions():
                walk(state.apply(action), reach)
            return
        known = state.observation(seat)
        stands = [r * chance(p, known) for r, (_, p) in zip(reach, strategy.parts, strict=True)]
        sights = [known.seen._asdict(), {"cards": state.hands[0]} if seat else None]
        if rules.in_turns:
            moves = "".join("s" if move.stands else "h" for move in known.moves)
            sights = [{"theirs": known.face_up[1 - seat], "moves": moves}]
        for seen in sights:
            found[json.dumps([known.cards, seen])] = sum(stands) / sum(reach)
        for action in state.legal_actions():
            hits = [r - s for r, s in zip(reach, stands, strict=True)]
            walk(state.apply(action), hits if action == HIT else stands)

    walk(State(rules), [float(weight) for weight, _ in strategy.parts])
    return list(map(json.loads, found)), list(found.values())


def whim(hand):
    return (hand.total + len(hand.cards) + (hand.seen.size or 0)) % 3 / 2


SMALL = {"cards": {"1..3": 5}, "target": 6, "ace_bonus": 2}
MIXTURE = "mix:slip:optimal,0.1=3,5=1,feel:4,1=1"
GAMES = {
    "hidden": (MIXTURE, {"natural": 1.5, "max_cards": 4}),
    "bust and count": (MIXTURE, {"second_sees": "bust,count"}),
    "count": ("mix:4=1,random=1", {"second_sees": "count"}),
    "cards": (MIXTURE, {"second_sees": "cards", "charlie": 4}),
    "put back": (MIXTURE, {"decks": "inf", "second_sees": "cards", "charlie": 4}),
    "function": (whim, {"decks": "inf", "second_sees": "count,total", "max_cards": 3}),
    "halves": (
        MIXTURE.replace("5=", "2.5=").replace("4,", "2,"),
        {"cards": {"0.5": 4, "1..2": 4}, "target": 3.5, "start_cards": 1, "second_sees": "total"},
    ),
    "face up": (MIXTURE, {"face_down": 1, "turns": "alternate"}),
    "whole turns": (MIXTURE, {"face_down": 1, "start_cards": 1, "bust_ends": True, "max_cards": 3}),
    "passes": (MIXTURE, {"turns": "alternate", "stand_is_final": False, "max_cards": 4}),
    "limits in turns": ("mix:4=1,slip:5,0.2=1", {"face_down": 1, "turns": "alternate"}),
}


@each_language
@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize("game", GAMES)
def test_every_choice_under_other_rules(game, seat, run, tmp_path):
    name, keys = GAMES[game]
    rules = duel.Rules(**SMALL | keys)
    calls, expected = every_choice(name, rules, seat)
    assert len(set(expected)) > 2
    answers = run(name, calls, tmp_path, rules=rules, seat=SEAT_NAMES[seat])
    assert answers == pytest.approx(expected, abs=1e-12)


@each_language
def test_a_shortened_script_is_shipped_as_it_was_measured(run, tmp_path):
    rules = duel.Rules(
        cards={"1..7": 1}, target=9, ace_bonus=0, start_cards=1, face_down=1, turns="alternate"
    )
    whole = resolve_one("optimal", rules, 0).parts[0][1]
    script = shortened(whole, 500)
    assert 0 < len(script.slot) < len(whole.slot)
    calls, expected = every_choice(short := Strategy.of("short", script), rules, 0)
    assert len(set(expected)) > 2
    assert run(short, calls, tmp_path, rules=rules) == pytest.approx(expected, abs=1e-12)


def test_shortening_keeps_the_slips_of_a_script():
    rules = duel.Rules(
        cards={"1..7": 1}, target=9, ace_bonus=0, start_cards=1, face_down=1, turns="alternate"
    )
    script = shortened(resolve_one("slip:optimal,0.123", rules, 0).parts[0][1], 500)
    assert (script.chances.min(), script.chances.max()) == (0.123, 0.877)


@each_language
def test_a_mixture_is_weighed_by_the_order_of_its_cards(run, tmp_path):
    calls = [[[10, 6]], [[10, 6, 1]], [[10, 1, 6]], [[10, 2, 5]], [[10]], [[10, "6"]], [[16]]]
    assert run("mix:16=0.3,18=0.7", calls, tmp_path) == pytest.approx(
        [0.3, 0, 0.3, 0.3, 0, "RangeError", "RangeError"]
    )


@each_language
def test_a_bot_refuses_to_guess_what_it_saw(run, tmp_path):
    seeing = {"rules": duel.Rules(**SMALL, second_sees="total"), "seat": "second"}
    calls = [[[2, 2]], [[2, 2], "bust"], [[2, 2], "total 5"], [[2, 2], "busted"]]
    assert run("optimal", calls, tmp_path, **seeing) == ["RangeError", 1, 0, "RangeError"]
    turns = duel.Rules(**SMALL | GAMES["face up"][1])
    wrong = [None, *({"theirs": [2], "moves": moves} for moves in ("h", "hh", "ss", "x"))]
    answers = run("optimal", [[[2, 2], seen] for seen in wrong], tmp_path, rules=turns)
    assert set(answers) == {"RangeError"}


@each_language
def test_a_name_stays_text(run, tmp_path):
    def named(hand):
        return hand.total >= 5

    named.__name__ = "\"\"\" ''' */ </script> `${x}` @TABLE@ \n\u2028 raise SystemExit # é\\"
    assert run(named, [[[2, 3]], [[2, 2]]], tmp_path, rules=duel.Rules(**SMALL)) == [1, 0]
    (module,) = tmp_path.glob("bot.*")
    assert "</script" not in module.read_text()
    if run is in_python:
        assert runpy.run_path(module)["BOT"]["strategy"] == named.__name__


@pytest.mark.parametrize("rules", ["", "--tie second"])
def test_loses_finds_a_name_that_other_commands_score_alike(cli, rules, tmp_path):
    bot = cli(f"export optimal --loses 5% --out bot.json --json {rules}").json
    table = cli(f"matrix {bot['strategy']} optimal --against optimal --json {rules}").json
    (edge,), (best,) = table["edge"]
    assert edge == pytest.approx(bot["edge"], abs=1e-12)
    assert best - edge == pytest.approx(0.05, abs=1e-6)
    (chart,) = json.loads((tmp_path / "bot.json").read_text())["parts"][0]["charts"]
    assert (chart["hard 8"], chart["hard 21"]) == (bot["slips"], 1)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("17 --out bot.txt", "Use .json, .py, .js, .mjs"),
        ("15..17 --out bot.py", "Name one strategy"),
        ("optimal --loses 5 --out bot.py", "written like 5%, 0.05"),
        ("optimal --loses 99% --out bot.py", "or less"),
        ("20 --loses 1% --out bot.py", "already loses"),
        ("mix:2=1,3=1 --rules pig --race-to 8 --out bot.py", "Export each by itself"),
        ("17 --seat middle --out bot.py", "seat"),
    ],
)
def test_bad_input_is_refused_and_writes_nothing(cli, line, cause, tmp_path):
    refusal = cli(f"export {line}")
    assert refusal.code == 2
    assert cause in refusal.stderr
    assert not list(tmp_path.iterdir())


@each_language
def test_three_players(run, tmp_path):
    hidden = duel.Rules(**SMALL, players=3, decks="inf")
    assert run("5", [[[2, 2]], [[2, 3]]], tmp_path, rules=hidden, seat="3") == [0, 1]
    seeing = duel.Rules(**SMALL, players=3, decks="inf", second_sees="total")
    sights = {"total": 5, "holders": 2}, {"total": 4, "holders": 2}, {"bust": True}
    calls = [[[2, 3], seen] for seen in sights]
    assert run("6", calls, tmp_path, rules=seeing, seat="3") == [0, 1, 1]  # a sure win, if last
    assert run("6", [[[2, 3], {"total": 4}]], tmp_path, rules=seeing, seat="2") == [0]
    easy = duel.export("optimal", rules=seeing, seat="3", loses=0.02)
    assert easy.loses == pytest.approx(0.02, abs=1e-6)
    assert run(easy.strategy, calls[1:], tmp_path, rules=seeing, seat="3") == pytest.approx(
        [1 - easy.slips] * 2
    )


@each_language
@pytest.mark.parametrize(
    "keys",
    [
        {},
        {"cards": {0: 1, 1: 1, 2: 2, 3: 3}, "decks": 1, "bust_on": "repeat", "race_ends": "round"},
    ],
    ids=["dice", "repeats"],
)
def test_a_bot_in_a_race_plays_as_it_is_advised(run, keys, tmp_path):
    rules = duel.load_rules("pig", **{"cards": {"1..3": 1}, "race_to": 8} | keys)
    hands = [[card] for card in rules.cards] + [[2, 3], [3, 3], [1, 3]]
    spots = list(product(hands, product(range(rules.race_to), repeat=2)))
    told = [
        ending_of(cards, rules) is not None
        or duel.advise(cards, rules=rules, seat=2, scores=scores).action == "stand"
        for cards, scores in spots
    ]
    spots.append(([2], (8, 0)))
    calls = [[c, None, s] if run is in_python else [c, {"scores": s}] for c, s in spots]
    assert run("optimal", calls, tmp_path, rules=rules, seat="second") == [*told, "RangeError"]


@each_language
def test_a_bot_in_a_race_refuses_scores_that_it_would_not_read(run, tmp_path):
    calls = [[[2], [6, 0]], [[2], {"score": [6, 0]}], [[2]]]
    rules = duel.load_rules("pig", race_to=8)
    assert run(5, calls, tmp_path, rules=rules) == ["RangeError", "RangeError", 0]


@each_language
def test_a_bot_stands_on_a_card_that_busts(run, tmp_path):
    calls = [[[2, 3]], [[2, 2]], [[2, 3, 4]]]
    assert run(17, calls, tmp_path, rules=duel.Rules(bust_on="repeat")) == [0, 1, 0]


@pytest.mark.parametrize(
    ("kind", "load"),
    [
        ("commonjs", 'const { standChance } = require("./bot.cjs");'),
        ("module", 'import { standChance } from "./bot.cjs";'),
        ("module", 'import { standChance } from "./bot.js";'),
    ],
)
def test_a_bot_loads_in_either_kind_of_package(kind, load, tmp_path):
    if not shutil.which("node"):
        (pytest.fail if "DUEL_REQUIRE_NODE" in os.environ else pytest.skip)("no node on PATH")
    assert ".cjs" in duel.export(17, tmp_path / "bot.js").notes[-1]
    duel.export(17, tmp_path / "bot.cjs")
    (tmp_path / "package.json").write_text(json.dumps({"type": kind}))
    (tmp_path / "ask.js").write_text(
        f"{load} console.log([[10, 6], [10, 7]].map((x) => standChance(x)).join());"
    )
    assert subprocess.check_output(["node", tmp_path / "ask.js"], text=True).strip() == "0,1"


def test_a_loss_that_slips_cannot_come_near_is_not_met_with_advice_to_ask_for_0(tmp_path):
    rules = duel.load_rules("pig", race_to=8)  # best play stands only on a win
    with pytest.raises(duel.DuelError, match=r"next to nothing\. .* a weaker strategy"):
        duel.export("optimal", tmp_path / "bot.py", rules=rules, loses=0.1)
