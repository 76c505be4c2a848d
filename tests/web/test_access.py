"""Who gets in. Every request here goes to the test's own server, whatever its headers claim."""

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from chartspeak.web import access

TOKEN = "a-token-for-the-tests"
BEARER = {"Authorization": f"Bearer {TOKEN}"}
OTHER_SITE = "https://other.example"


@pytest.fixture
async def guarded(open_app, monkeypatch):
    monkeypatch.setattr(access, "FAILURE_DELAY_S", 0)
    return (await open_app(token=TOKEN)).http


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "127.0.0.1:8000", "Origin": "http://127.0.0.1:8000"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Host": "other.example"}, 403),
        ({"Host": "localhost.other.example"}, 403),
        ({"Host": "127.0.0.1.other.example", "Origin": "http://127.0.0.1.other.example"}, 403),
        ({"Origin": OTHER_SITE}, 403),
        ({"Origin": "http://localhost:3000"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
    ],
)
async def test_with_no_token_only_local_names_and_its_own_origin_get_in(chartspeak, headers, status):
    assert (await chartspeak.http.get("/api/sessions/main", headers=headers)).status_code == status
    if status == 403:
        assert (await chartspeak.http.post("/mcp", headers=headers)).status_code == 403


def test_another_sites_page_cannot_open_the_socket(demo_server):
    with pytest.raises(InvalidStatus, match="403"):
        connect(demo_server.socket_url(), origin=OTHER_SITE)
    with connect(demo_server.socket_url(), origin=demo_server.url) as socket:
        assert "chart_state" in socket.recv(30)


async def test_with_a_token_everything_but_signing_in_and_health_needs_it(guarded):
    spec = (await guarded.get("/openapi.json", headers=BEARER)).json()
    routes = [
        (method, path) for path, methods in spec["paths"].items() for method in methods if path != "/healthz"
    ]
    others = ["/", "/docs", "/openapi.json", "/mcp", "/assets/x.js", "/static/../page/index.html", "/nowhere"]
    for method, path in [*routes, *(("get", path) for path in others)]:
        for headers in ({}, {"Authorization": "Bearer wrong"}, {"Cookie": f"chartspeak={TOKEN}"}):
            assert (await guarded.request(method, path, headers=headers)).status_code == 401, path
    for path in ("/healthz", "/signin", "/static/plain.css"):
        assert (await guarded.get(path)).status_code == 200
    assert (await guarded.get("/api/tools", headers=BEARER | {"Host": "mine.example"})).status_code == 200


async def test_signing_in_sets_a_cookie_that_scripts_and_other_sites_cannot_use(guarded):
    assert (await guarded.post("/", data={"token": "wröng"})).status_code == 401
    signed = await guarded.post("/?session=mine", data={"token": TOKEN})
    assert (signed.status_code, signed.headers["location"]) == (303, "/?session=mine")
    assert "HttpOnly" in signed.headers["set-cookie"]
    assert TOKEN not in signed.headers["set-cookie"]
    assert (await guarded.get("/api/tools")).status_code == 200
    assert (
        await guarded.post("/api/sessions/main/tools/undo", headers={"Origin": OTHER_SITE})
    ).status_code == 403
    behind_tls = await guarded.post("/signin", data={"token": TOKEN}, headers={"X-Forwarded-Proto": "https"})
    assert "Secure" in behind_tls.headers["set-cookie"]


async def test_a_wrong_token_is_delayed_and_the_right_one_is_not(guarded, monkeypatch):
    delays = []

    async def sleep(seconds):
        delays.append(seconds)

    with monkeypatch.context() as patch:
        patch.setattr(access, "sleep", sleep)
        patch.setattr(access, "FAILURE_DELAY_S", 7)
        for headers in ({"Authorization": "Bearer wrong"}, BEARER):
            await guarded.get("/api/tools", headers=headers)
    assert delays == [7]


async def test_pages_carry_a_strict_policy_and_load_nothing_from_elsewhere(guarded):
    for path in ("/docs", "/signin"):
        response = await guarded.get(path, headers=BEARER)
        policy = response.headers["content-security-policy"]
        assert policy.startswith("default-src 'self'")
        assert "unsafe" not in policy
        assert "https://" not in response.text
