"""Who is let in, and what a request can and cannot name."""

import asyncio
import base64
import re
import socket
from pathlib import Path

import httpx2
import pytest
from starlette.testclient import TestClient

import duel
from duel.app import calls, serving
from duel.app.forms import duel_form, form_of
from duel.app.request import MOST_UPLOAD_BYTES, RequestData
from duel.app.screens import SCREENS
from duel.app.site import make_site
from duel.game.rules import FIRST

LIMITS = "/api/explore/limits"
JSON = {"content-type": "application/json"}


@pytest.mark.parametrize(
    "host", ["other.test", "127.0.0.1.other.test", "localhost:80@other.test", "", "127.0.0.1:x"]
)
def test_another_host_is_refused(client, host):
    assert client.get("/", headers={"host": host}).status_code == 403


@pytest.mark.parametrize("origin", ["http://other.test", "null", "http://127.0.0.1:9"])
def test_another_origin_is_refused(client, origin):
    assert client.post(LIMITS, json={}, headers={"origin": origin}).status_code == 403


def test_our_own_origin_is_let_in(client):
    ours = {"host": "localhost:8021", "origin": "http://localhost:8021"}
    assert '"result"' in client.post(LIMITS, json={}, headers=ours).text


@pytest.mark.parametrize("screen", SCREENS)
def test_a_page_has_the_policy_and_only_our_own_files(client, screen):
    page = client.get(f"/{screen}")
    policy = page.headers["content-security-policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
    links = re.findall(r'(?:src|href)="([^"#]+)"', page.text)
    assert len(links) > 5
    assert all(link[0] == "/" and client.get(link).status_code == 200 for link in links)


@pytest.mark.parametrize(
    "path", ["/shared/page.py", "/static/..%2Fdoor.py", "/shared/page.html.jinja", "/static/"]
)
def test_only_listed_files_are_served(client, path):
    assert client.get(path).status_code == 404


def test_sharing_needs_the_token_which_then_moves_to_a_cookie():
    phone = TestClient(make_site(["table.test"], "secret"), base_url="http://table.test")
    for address in ("/", "/?token=wrong", "/?token=é", "/static/kit.js"):
        assert phone.get(address).status_code == 403
    assert phone.post(LIMITS, json={}).status_code == 403
    page = phone.get("/explore?token=secret&target=20")
    assert (page.status_code, page.url.query) == (200, b"target=20")
    assert "httponly" in page.history[0].headers["set-cookie"].lower()
    assert phone.get("/static/kit.js").status_code == 200
    assert phone.get("/", headers={"host": "other.test"}).status_code == 403


def test_an_invitation_has_a_qr_code_and_fits_a_terminal():
    text = serving.invitation([f"http://192.168.100.100:54321/?token={'x' * 22}"])
    assert sum("█" in line for line in text.splitlines()) > 15
    assert max(map(len, text.splitlines())) <= 80


@pytest.mark.parametrize(
    ("body", "kind", "status"),
    [
        ("{}", "text/plain", 415),
        ("[]", "application/json", 400),
        ("{", "application/json", 400),
        ("[" * 100_000, "application/json", 400),
    ],
    ids=range(4),
)
def test_a_body_must_be_a_json_object(client, body, kind, status):
    assert client.post(LIMITS, content=body, headers={"content-type": kind}).status_code == status


def test_too_large_a_request_is_refused(client):
    body = b"{}".ljust(calls.MOST_BODY_BYTES + 1)
    assert client.post(LIMITS, content=body, headers=JSON).status_code == 413
    assert client.post(LIMITS, content=body[:-1], headers=JSON).status_code == 200


@pytest.mark.parametrize(
    ("requests", "size"),
    [
        (calls.MOST_IN_FLIGHT, 1),
        (calls.MOST_BYTES_IN_FLIGHT // calls.MOST_BODY_BYTES, calls.MOST_BODY_BYTES),
    ],
    ids=["many", "large"],
)
def test_a_request_is_refused_while_too_much_is_on_its_way(client, requests, size):
    async def one_more():
        all_sent = asyncio.Barrier(requests + 1)

        async def unfinished():
            yield bytes(size)
            await all_sent.wait()
            await asyncio.Event().wait()

        transport = httpx2.ASGITransport(client.app)
        async with httpx2.AsyncClient(transport=transport, base_url=client.base_url) as sender:
            waiting = [
                asyncio.create_task(sender.post(LIMITS, content=unfinished(), headers=JSON))
                for _ in range(requests)
            ]
            await asyncio.wait_for(all_sent.wait(), 60)
            reply = await sender.post(LIMITS, json={})
            for task in waiting:
                task.cancel()
            return reply

    assert asyncio.run(one_more()).status_code == 503
    assert client.post(LIMITS, json={}).status_code == 200


def test_a_preset_is_never_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("dice", "mine.toml"):
        (tmp_path / name).write_text("target = 13")
    assert RequestData({"rules": {"preset": "dice"}}).rules().target == 100
    for name in ("mine.toml", str(tmp_path / "mine.toml"), "-"):
        with pytest.raises(duel.DuelError, match="There is no preset"):
            RequestData({"rules": {"preset": name}}).rules()


@pytest.mark.parametrize("name", ["chart.csv", "slip:chart.csv,0.1", "mix:chart.csv=1,17=1"])
def test_a_strategy_is_never_a_file(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "chart.csv").write_text("hand,action\n4..16,hit\n17..21,stand\n")
    with pytest.raises(duel.DuelError, match="is not one strategy") as refusal:
        RequestData({"bot": name}).strategy("bot", duel.Rules(), FIRST)
    assert refusal.value.field == "bot"


@pytest.mark.parametrize(
    ("rules", "field"),
    [
        ({"target": "many"}, "target"),
        ({"target": ["21"]}, "target"),
        ({"target": "9" * 9_000}, "target"),
        ({"charlie": "9" * 9_000}, "charlie"),
        ({"natural": "nan"}, "natural"),
        ({"cards": "1..9"}, "cards"),
        ({"cards": "1=4, 1=5"}, "cards"),
        ({"removed": "A A A A A"}, "removed"),
        ({"bust_ends": "perhaps"}, "bust_ends"),
        ({"start_cards": "4", "max_cards": "3"}, "max_cards"),
        ({"preset": "dice", "face_down": "1"}, "face_down"),
        ({"preset": "eleven-cards", "target": "60"}, "target"),
        ({"checkpoint": "run.npz"}, ""),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_rule_is_blamed_and_no_path_is_shown(ask, rules, field):
    reply = ask("explore/limits", rules=rules)
    assert reply["field"] == field
    assert ".toml" not in reply["error"]


@pytest.mark.parametrize(("game", "kind"), [("duel", duel.Rules), ("casino", duel.casino.Rules)])
def test_the_form_spells_each_preset_as_a_request_is_read(game, kind):
    form = duel_form() if game == "duel" else form_of(kind, game)
    for name, preset in form["presets"].items():
        assert {control["name"] for control in form["controls"]} == set(preset["values"])
        typed = RequestData({"rules": preset["values"]}).rules_of(kind, game)
        assert typed == RequestData({"rules": {"preset": name}}).rules_of(kind, game)


def test_an_upload_is_limited_and_removed():
    request = RequestData({"log": base64.b64encode(b"cards\n10 7\n").decode()})
    with request.upload("log") as path:
        assert Path(path).read_bytes() == b"cards\n10 7\n"
    assert not Path(path).exists()
    request = RequestData({"log": base64.b64encode(bytes(MOST_UPLOAD_BYTES + 1)).decode()})
    with pytest.raises(duel.DuelError, match="The most for a file"), request.upload("log"):
        pass


def test_a_port_in_use_is_explained(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, _, error = cli(f"serve --no-open --port {taken.getsockname()[1]}")
    assert status == 2
    assert "--port 0" in error
