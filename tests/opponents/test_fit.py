"""`duel fit`, on players who are dealt by code that shares nothing with the engine."""

import importlib.util
import math
import random
from collections import Counter
from pathlib import Path

import pytest

import duel
from duel.opponents.models import FEEL, LIMIT, MIXTURE, PAIR, SLIPS, SOFT_FEEL

_SPEC = importlib.util.spec_from_file_location(
    "simulated_logs", Path(__file__).parents[2] / "scripts" / "simulated_logs.py"
)
logs = importlib.util.module_from_spec(_SPEC)
_SPEC.loader.exec_module(logs)

THREE_HANDS = "cards\n10 7\nA 6 3\n9 4 K\n"
# family: the player, their name, and their parameters with the error allowed
PLAYERS = {
    LIMIT: (logs.limit(16), "16", {"limit": (16, 0)}),
    PAIR: (logs.limit(16, 18), "16/18", {"limit": (16, 0), "soft limit": (18, 0)}),
    SLIPS: (logs.limit(17, slips=0.1), "slip:17,0.1", {"limit": (17, 0), "slips": (0.1, 0.015)}),
    MIXTURE: (
        logs.mixture({15: 0.3, 18: 0.7}),
        "mix:15=0.3,18=0.7",
        {"share of 15": (0.3, 0.03), "share of 18": (0.7, 0.03)},
    ),
    FEEL: (logs.feel(16, 1.2), "feel:16,1.2", {"centre": (16, 0.2), "spread": (1.2, 0.12)}),
    SOFT_FEEL: (
        logs.feel(15, 1, soft=19),
        "feel:15/19,1",
        {"centre": (15, 0.2), "soft centre": (19, 0.7), "spread": (1, 0.12)},
    ),
}


@pytest.fixture
def log(tmp_path):
    def write(text):
        (tmp_path / "log.csv").write_text(text, encoding="utf-8")
        return tmp_path / "log.csv"

    return write


@pytest.fixture
def dealt(tmp_path):
    return lambda player, hands, totals_only=False: logs.write_log(
        tmp_path / "log.csv", player, hands, 1, totals_only
    )


def only(path, **options):
    (fitted,) = duel.fit(path, **options).players.values()
    return fitted


def words(run):
    assert run.code == 0, run.stderr
    assert max(map(len, run.stdout.splitlines())) <= 80
    return " ".join(run.stdout.split())


@pytest.mark.parametrize("totals_only", [False, True], ids=["cards", "totals"])
@pytest.mark.parametrize("family", PLAYERS)
def test_each_kind_of_player_is_recovered(family, totals_only, dealt):
    player, name, parameters = PLAYERS[family]
    fitted = only(dealt(player, 30_000 if totals_only else 4_000, totals_only))
    assert (fitted.models[0].family, fitted.fits, fitted.notes) == (family, True, ())
    for parameter, (truth, error) in parameters.items():
        assert fitted.parameters[parameter].value == pytest.approx(truth, abs=error)
    real = duel.matrix([fitted.reply.strategy], [name]).edge["reply", name]
    assert real == pytest.approx(fitted.reply.edge.value, abs=0.005)
    assert real == pytest.approx(duel.respond(name).edge, abs=0.0005)


@pytest.mark.parametrize("family", [SLIPS, SOFT_FEEL])
def test_names_mean_the_same_to_engine_simulator_and_plain_dealing(family, cli):
    player, name, _ = PLAYERS[family]
    assert cli(f"tournament {name} --against 17 --hands 2e5 --seed 1 --jobs 1 --json").json[
        "agrees"
    ]
    dice, hands = random.Random(2), 20_000
    ended = Counter(min(logs.deal(player, dice)[1], 22) for _ in range(hands))
    for total, chance in cli(f"outcomes {name} --json").json["totals"].items():
        times = ended[22 if total == "bust" else int(total)]
        assert abs(times - hands * chance) < 4 * math.sqrt(hands * chance) + 1


def feel_of(fitted):
    (model,) = (model for model in fitted.models if model.family == FEEL)
    centre, spread = (model.parameters[name].value for name in ("centre", "spread"))
    return model, lambda total: 1 / (1 + math.exp((centre - 0.5 - total) / spread))


def test_likelihood_of_cards_is_that_of_each_choice(log):
    model, stand = feel_of(only(log("cards\n10 7\n10 7\nA 6 9 2\n9 4 K\nA K\n5 6 10\n")))
    stood, drew = [17, 17, 18], [17, 16, 13, 11]
    literal = math.prod(map(stand, stood)) * math.prod(1 - stand(total) for total in drew)
    assert model.log_likelihood == pytest.approx(math.log(literal))


def test_likelihood_of_totals_is_that_of_every_way_to_deal_them(log):
    deck, totals = [2, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5, 5], [6, 7, 7, 9, 11, 5, 8, 13]
    rules = duel.Rules(cards=dict(Counter(deck)), target=9, ace_bonus=0)
    model, stand = feel_of(only(log("total\n" + "\n".join(map(str, totals))), rules=rules))
    ended = Counter()

    def play(held, left, chance):
        total = sum(held)
        stands = 0 if len(held) < 2 else 1 if total >= 9 else stand(total)
        ended[min(total, 10)] += chance * stands
        for at, card in enumerate(left if stands < 1 else []):
            play([*held, card], left[:at] + left[at + 1 :], chance * (1 - stands) / len(left))

    play([], deck, 1)
    assert model.log_likelihood == pytest.approx(sum(math.log(ended[min(t, 10)]) for t in totals))


def test_other_commands_accept_every_name_and_the_saved_reply(cli, log):
    log("cards\n10 5\n10 6 4\nA 5 2\n10 7\n")
    found = cli("fit log.csv --json --save reply.csv").json
    names = [model["strategy"] for model in found["models"] if model["strategy"]]
    assert {name.split(":")[0] for name in names} == {"feel", "slip", "mix"}
    assert found["strategy"] == names[0]
    assert cli("matrix --json --against reply.csv", *names).json["rows"] == names
    for line in ("respond", "advise 10,6 --against"):
        assert cli(line, found["strategy"]).code == 0
    exploit = cli("respond reply.csv --seat first --json").json["edge"]
    assert found["reply"]["risk"] == pytest.approx(exploit)


def test_three_hands_lean_on_the_prior(cli, log):
    reply = only(log(THREE_HANDS)).reply
    assert (reply.recommended, reply.reason) == ("optimal", "few hands")
    assert reply.gain.low < 0 < reply.gain.high
    assert reply.more_hands >= 27
    said = words(cli("fit log.csv"))
    assert "Play optimal for now" in said
    assert "people stop near 17" in said
    assert "more hands should settle it" in said


def test_hands_without_a_choice_are_no_evidence(log):
    fitted = only(log("cards\n" + "A K\n" * 40))
    assert (fitted.hands, fitted.choices, fitted.reply) == (40, (), None)
    centre = fitted.parameters["centre"]
    prior = 17 - 1.96 * 1.5, 17 + 1.96 * 1.5
    assert (centre.low, centre.high) == pytest.approx(prior, abs=0.2)


def test_a_weak_player_is_worth_a_reply(cli, dealt):
    dealt(logs.feel(14, 1), 300)
    assert "Play the reply, or simply" in words(cli("fit log.csv"))


@pytest.mark.parametrize("hands", [40, 1_000])
def test_a_sound_player_promises_no_gain(hands, dealt):
    reply = only(dealt(logs.limit(17, 19), hands)).reply
    assert reply.recommended == "optimal"
    assert reply.gain.low <= 1e-6
    assert reply.gain.value < 0.001


def test_a_player_like_no_model_is_flagged_and_still_beaten(cli, dealt):
    dealt(lambda _: lambda total, soft: total in (13, 15, 19, 20), 1_000)
    found = cli("fit log.csv --json --save reply.csv").json
    assert not found["fits"]
    assert "Warning: No model fits" in words(cli("fit log.csv"))
    rows = [f"{kind} {t},stand" for kind in ("hard", "soft") for t in (13, 15, 19, 20, 21)]
    Path("odd.csv").write_text("\n".join(["hand,stand", "any,hit", *rows]))
    ((real,),) = cli("matrix reply.csv --against odd.csv --json").json["edge"]
    assert real == pytest.approx(found["reply"]["edge"]["value"], abs=0.005)


@pytest.mark.parametrize(
    ("text", "warning"),
    [("total\n" + "bust\n" * 60, "No model fits"), ("cards\n" + "10 6 K\n" * 60, "fair deals")],
    ids=["totals", "cards"],
)
def test_a_log_of_busts_alone_is_not_trusted(text, warning, log):
    fitted = only(log(text))
    assert warning in fitted.notes[0]
    assert fitted.reply is None


@pytest.mark.parametrize("copies", [3, 30])
def test_a_log_in_doubt_gives_no_reply_anywhere(cli, log, copies):
    assert duel.fit(log("cards\n" + "5 4\n2 8\n" * copies)).reply is None
    assert cli("fit log.csv --json").json["reply"] is None
    said = words(cli("fit log.csv"))
    assert "No reply is given" in said
    assert "Play " not in said
    run = cli("fit log.csv --save reply.csv --plot fit.svg")
    assert (run.code, "in doubt" in run.stderr) == (2, True)
    assert [path.name for path in Path().glob("*.*")] == ["log.csv"]


@pytest.mark.parametrize("family", [LIMIT, FEEL])
@pytest.mark.parametrize("without_cards", [range(22, 32), range(19, 22)], ids=["busts", "high"])
def test_a_player_is_found_whichever_hands_lack_their_cards(log, family, without_cards):
    (player, _, parameters), dice, rows = PLAYERS[family], random.Random(3), ["cards,total"]
    for _ in range(1_500):
        cards, total = logs.deal(player, dice)
        alone = f",{'bust' if total > 21 else total}"
        rows.append(alone if total in without_cards else " ".join(map(str, cards)) + ",")
    fitted = only(log("\n".join(rows)))
    assert (fitted.models[0].family, fitted.fits, fitted.notes) == (family, True, ())
    for parameter, (truth, error) in parameters.items():
        assert fitted.parameters[parameter].value == pytest.approx(truth, abs=2 * error)


def test_json_keys(cli, log):
    log(THREE_HANDS)
    found = cli("fit log.csv --json").json
    assert set(found) == set(
        "player seat hands strategy parameters models fits curve choices totals prior reply notes "  # noqa: SIM905
        "skipped rules".split()
    )
    assert set(found["reply"]) == set(
        "seat chart edge gain risk simple simple_edge simple_risk optimal_edge recommended reason "  # noqa: SIM905
        "more_hands baseline baseline_edge".split()
    )
    assert set(found["reply"]["edge"]) == {"value", "low", "high"}
    assert sum(model["chance"] for model in found["models"]) == pytest.approx(1)
    stands = {(row["total"], row["soft"]): (row["times"], row["of"]) for row in found["choices"]}
    assert stands == {
        (13, False): (0, 1),
        (17, False): (1, 1),
        (17, True): (0, 1),
        (20, True): (1, 1),
    }


def test_several_players_with_odd_names(cli, log):
    log("player,cards\n[bold]Ann,10 7\n$\\frac{$,10 6 4\n[bold]Ann,9 9\n")
    players = cli("fit log.csv --json --plot fit.svg").json["players"]
    assert {name: p["hands"] for name, p in players.items()} == {"[bold]Ann": 2, "$\\frac{$": 1}
    assert Path("fit.svg").stat().st_size
    said = words(cli("fit log.csv --player [BOLD]ann"))
    assert "[bold]Ann, from 2 hands There are too few" in said
    assert "too few hands to tell" in said
    for flags, cause in (("--player Bob", "no player 'Bob'"), ("--save r.csv", "--player")):
        run = cli(f"fit log.csv {flags}")
        assert (run.code, cause in run.stderr) == (2, True)
    assert not Path("r.csv").exists()


@pytest.mark.parametrize(
    ("rules", "seat"), [("dice", "first"), ("wheel", "second"), ("ochko", "first")]
)
def test_a_played_log_is_fitted_under_its_rules(rules, seat, cli):
    line = f"play --rules {rules} --seat {seat} --hands 12 --seed 1 --log me.csv"
    assert cli(line, stdin="h\ns\ns\n" * 20).code == 0
    found = cli(f"fit me.csv --rules {rules} --json").json
    assert (found["hands"], found["seat"]) == (12, seat)
    assert cli(f"respond {found['strategy']} --rules {rules}").code == 0


def test_standing_on_a_sure_win_says_nothing(log):
    path = log("cards,seen\n10 2,bust\n10 8,no bust\n")
    fitted = only(path, rules=duel.Rules(second_sees=["bust"]))
    assert (fitted.seat, [row.total for row in fitted.choices]) == ("second", [18])


def test_rules_without_a_choice_are_refused(log):
    with pytest.raises(duel.DuelError, match="never give a player a choice"):
        duel.fit(log("cards\n10 7\n"), rules=duel.Rules(max_cards=2))


def test_saving_for_several_players_is_refused(cli, tmp_path):
    (tmp_path / "log.csv").write_text("player,cards\nAnn,10 7\nBo,10 8\n")
    run = cli("fit log.csv --save reply.csv")
    assert (run.code, run.stdout) == (2, "")
    assert "2 players. Pick one with --player." in run.stderr
    assert not (tmp_path / "reply.csv").exists()
