import pytest
from starlette.requests import HTTPConnection
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from asr.server.access import Access
from asr.server.errors import Refusal
from lexicons.errors import ToneasrError


def status(access, **headers):
    """The rule alone: nothing here listens or connects."""
    raw = [(name.encode(), value.encode()) for name, value in headers.items()]
    try:
        access.check(HTTPConnection({"type": "http", "path": "/v1/models", "headers": raw}))
    except Refusal as refusal:
        return refusal.status_code
    return 200


def handshake(http, **options):
    try:
        with connect(http.live, proxy=None, **options):
            return 101
    except InvalidStatus as refusal:
        return refusal.response.status_code


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "0", "192.0.2.1", "localhost.example"])
def test_any_address_but_the_loopback_one_needs_a_key(host):
    with pytest.raises(ToneasrError, match="needs an API key"):
        Access(host)
    assert status(Access(host, "k"), host="lab.example", authorization="Bearer k") == 200
    assert status(Access(host, "k"), host="lab.example") == 401


def test_a_proxys_name_needs_a_key_and_is_the_only_other_one():
    with pytest.raises(ToneasrError, match="needs an API key"):
        Access(names=("tones.example",))
    access, key = Access(key="k", names=("Tones.example",)), {"authorization": "Bearer k"}
    assert status(access, host="tones.example", origin="https://tones.example", **key) == 200
    assert status(access, host="other.example", **key) == 403


def test_only_loopback_names_are_answered():
    for host in "localhost:8000", "LOCALHOST", "127.0.0.1:1", "[::1]:8000":
        assert status(Access(), host=host) == 200
    for host in "", "a.example", "localhost.a.example", "127.0.0.1.a.example", "a@localhost", "[":
        assert status(Access(), host=host) == 403


def test_other_sites_are_refused_on_the_websocket_too(http):
    assert http.get("/", headers={"host": "a.example"}).status_code == 403
    for origin in "https://a.example", "null", "http://127.0.0.1:1":
        assert http.post("/v1/tones", headers={"origin": origin}).status_code == 403
        assert handshake(http, origin=origin) == 403
    assert handshake(http, origin=str(http.base_url)) == 101


def test_the_key_guards_the_api_and_not_the_page(serving):
    with serving(key="s3cret") as http:
        assert http.get("/").status_code == 200
        assert http.get("/health").json()["needs_key"]
        for wrong in b"", b"Bearer s3cre", b"Basic s3cret", b"Bearer \xff":
            refusal = http.get("/v1/models", headers={"authorization": wrong})
            assert (refusal.status_code, refusal.json()["error"]["code"]) == (
                401,
                "invalid_api_key",
            )
        right = {"authorization": "Bearer s3cret"}
        assert http.get("/v1/models", headers=right).status_code == 200
        assert handshake(http) == 401
        assert handshake(http, additional_headers=right) == 101
        assert handshake(http, subprotocols=["toneasr", "key." + b"s3cret".hex()]) == 101


def test_the_page_and_the_docs_load_nothing_from_other_hosts(http):
    for path in "/", "/docs":
        page = http.get(path)
        assert page.headers["content-security-policy"].startswith("default-src 'self'")
        assert "//" not in page.text
    assert "/v1/tones" in http.get("/openapi.json").json()["paths"]
    assert http.get("/..%2Fapp.py").status_code == http.get("/app.py").status_code == 404
