"""Who may call: the rules for the listening address, `Host`, `Origin` and the API key."""

import ipaddress
import re
import secrets
from contextlib import suppress
from dataclasses import dataclass, field

from starlette.requests import HTTPConnection

from asr.server.errors import Refusal
from lexicons.errors import ToneasrError

KEY_PROTOCOL = "key."  # browsers can't set a WebSocket's headers, so they offer key.<the key's hex>

_HOST = re.compile(r"(?:\[([\da-f:.]+)\]|([\w.-]+?)\.?)(?::\d+)?")


def is_loopback(host: str) -> bool:
    """By its spelling alone. What a name resolves to is in the hands of whoever owns it."""
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host.lower() == "localhost"


@dataclass(frozen=True, slots=True)
class Access:
    host: str = "127.0.0.1"  # the address that the server listens on
    key: str | None = field(default=None, repr=False)
    names: tuple[str, ...] = ()  # more names by which it is reached, through a proxy

    def __post_init__(self) -> None:
        if self.key is not None and not re.fullmatch(r"[!-~]+", self.key):
            raise ToneasrError("an API key is ASCII letters, digits and signs, with no spaces")
        if self.key is None and (self.names or not is_loopback(self.host)):
            name = self.names[0] if self.names else self.host
            raise ToneasrError(
                f'other machines can reach "{name}", so it needs an API key: '
                "set TONEASR_API_KEY, or give --api-key"
            )

    def check(self, connection: HTTPConnection) -> None:
        """Raises a `Refusal` unless the request may go on."""
        host = connection.headers.get("host", "").lower()
        if not self._answers_to(host):
            message = "this server isn't known by that Host; name it with --allow-host"
            raise Refusal(403, "forbidden_host", message)
        origin = connection.headers.get("origin")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            raise Refusal(403, "forbidden_origin", "pages of other sites can't call this server")
        if connection.scope["path"].startswith("/v1/") and not self._has_key(connection):
            message = "the API key is missing or wrong; send it as Authorization: Bearer KEY"
            raise Refusal(401, "invalid_api_key", message)

    def _answers_to(self, host: str) -> bool:
        """Another site's name may be pointed at the loopback address, to look like one origin.

        On other addresses we can't know all our names, and the key keeps such a page out.
        """
        if not (match := _HOST.fullmatch(host)):
            return False
        name = match[1] or match[2]
        if is_loopback(name) or name in map(str.lower, self.names):
            return True
        return not is_loopback(self.host) and not self.names

    def _has_key(self, connection: HTTPConnection) -> bool:
        if self.key is None:
            return True
        scheme, _, token = connection.headers.get("authorization", "").partition(" ")
        offers = [(token.strip(), self.key)] if scheme.lower() == "bearer" else []
        protocol = KEY_PROTOCOL + self.key.encode().hex()
        offers += [(offer, protocol) for offer in connection.scope.get("subprotocols", ())]
        return any(secrets.compare_digest(given.encode(), key.encode()) for given, key in offers)
