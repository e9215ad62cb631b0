"""Explore's answers are the library's, and its files work."""

import json
import re
import runpy

import pytest

import duel

SMALL = {"cards": "1..4 = 4", "target": "7", "start_cards": "1", "ace_bonus": "0"}


def small(**changes):
    return duel.Rules(cards={"1..4": 4}, target=7, start_cards=1, ace_bonus=0, **changes)


def said(reply):
    """The text of each element of the answer."""
    return re.findall(r">([^<>\n]+)<", reply["result"]["answer"])


def edges(reply):
    figures = re.findall(r'class="figure">(?:about )?(.*?)%?<', reply["result"]["answer"])
    return [float(figure) / 100 for figure in figures]


def heatmap(reply):
    return json.loads(re.search(r"<script.*?>(.*?)</script>", reply["result"]["table"])[1])


def test_the_standard_game(ask):
    quick, best = (ask(f"explore/{step}") for step in ("limits", "solved"))
    assert said(quick)[0] == "Stop at 17."
    assert heatmap(quick)["cells"][5][6]["text"] == "+0.67"
    assert said(best)[0] == "Stand on hard 17 or more and on soft 19 or more."
    assert "The game is even." in said(best)


def test_the_answer_is_that_of_all_limits_where_the_heatmap_has_only_some(ask):
    rules = {"preset": "dice", "second_sees": "none", "face_down": "1"}
    first, second, *_ = said(ask("explore/limits", rules=rules))
    assert first.startswith("First player: stop at 50")
    assert second.startswith("Second player: stop at 62")


def test_a_game_of_turns(ask):
    reply = ask("explore/solved", rules=SMALL | {"face_down": "1", "tie": "second"})
    found = duel.equilibrium(rules=small(face_down=1, tie="second"), over="all")
    assert edges(reply) == pytest.approx([found.value, -found.value], abs=1e-4)
    assert "The second seat is favoured." in said(reply)
    assert ">they show</th>" in reply["result"]["chart"]


def test_three_players_who_see_the_earlier_totals(ask):
    changes = {"players": 3, "decks": "inf", "second_sees": "total"}
    assert heatmap(ask("explore/limits", rules=SMALL | changes))["cells"]
    for step, over in (("solved", "all"), ("seats", "limits")):
        reply = ask(f"explore/{step}", rules=SMALL | changes)
        expected = duel.equilibrium(rules=small(**changes), over=over).edges
        assert edges(reply) == pytest.approx(expected, abs=0.500001e-4)  # as rounded on the screen
        assert "third seat is favoured." in reply["result"]["answer"]


def test_a_large_game_has_limits_bounds_and_a_bot_without_being_solved(client, ask):
    rules = {"preset": "eleven-open"}
    assert ask("explore/limits", rules=rules)["result"]["next"] == "seats"
    quick = ask("explore/seats", rules=rules)["result"]
    assert "edge is between" in quick["answer"]
    assert "minutes" in quick["offer"]
    assert "next" not in quick
    bot = client.post("/api/explore/bot", json={"rules": rules, "loses": "5%"}).text
    assert "openings" not in bot  # in the progress of a search
    assert json.loads(bot.splitlines()[-1])["result"]["about"].startswith("This bot stands on ")


def test_a_table_with_no_solution_has_a_bot_that_plays_the_limit_shown(ask):
    rules = SMALL | {"players": 6, "decks": 3}
    (limit,) = re.findall(r"\d+", said(ask("explore/solved", rules=rules))[0])
    file = ask("explore/bot", rules=rules, format=".json", seat="fifth")["result"]
    assert json.loads(file["text"])["strategy"] == limit


def test_a_table_with_too_many_limits_shows_a_spread_of_them(ask):
    reply = ask("explore/limits", rules={"preset": "dice", "players": 3})
    assert heatmap(reply)["rows"] == [str(limit) for limit in range(5, 101, 5)]


def test_the_rules_download_as_a_file_that_commands_read(ask, tmp_path):
    file = ask("explore/rules", rules={"preset": "sette-e-mezzo", "max_cards": "4"})["result"]
    (tmp_path / file["name"]).write_text(file["text"])
    assert duel.load_rules(tmp_path / file["name"]) == duel.load_rules("sette-e-mezzo", max_cards=4)


def test_the_report_downloads(ask):
    page = ask("explore/report", rules=SMALL)["result"]["text"]
    assert "A duel to 7" in page
    assert "Checked by dealing" in page


def test_a_bot_downloads_and_plays(ask, tmp_path):
    file = ask("explore/bot", rules=SMALL, format=".py", seat="second")["result"]
    (tmp_path / file["name"]).write_text(file["text"])
    stand_chance = runpy.run_path(str(tmp_path / file["name"]))["stand_chance"]
    assert (stand_chance([2]), stand_chance([4, 3])) == (0, 1)
    assert ask("explore/bot", format="/../bot.py")["field"] == "format"
    assert ask("explore/bot", rules=SMALL, loses="much")["field"] == "loses"
