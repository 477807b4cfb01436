"""Running the application under uvicorn."""

import os
import socket
from pathlib import Path

import uvicorn

from asr.server.access import Access
from asr.server.app import create_app
from asr.server.service import Service
from lexicons.errors import ToneasrError

LARGEST_MESSAGE = 4_000_000  # bytes, on a WebSocket: two minutes at 16 kHz
MOST_SOCKETS = 900  # idle ones included; under the usual limit on open files


def listening_socket(host: str, port: int) -> socket.socket:
    """Opened before the model loads, so that a port in use is reported at once."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        opened = socket.create_server((host, port), family=family)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        raise ToneasrError(f"can't listen on {host}, port {port}: {cause.lower()}") from error
    # Connections inherit this. Without it, a reply's body can wait 40 ms behind its headers.
    opened.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return opened


def make_server(
    service: Service,
    access: Access,
    certificate: Path | None = None,
    private_key: Path | None = None,
) -> uvicorn.Server:
    config = uvicorn.Config(
        create_app(service, access),
        log_level="error",
        access_log=False,  # a URL may hold a user's words
        server_header=False,
        proxy_headers=False,
        limit_concurrency=MOST_SOCKETS,
        timeout_graceful_shutdown=5,
        ws_max_size=LARGEST_MESSAGE,
        ws_per_message_deflate=False,
        ws_ping_timeout=None,  # a pong waits behind a fast sender's audio; idle streams are dropped
        ssl_certfile=certificate,
        ssl_keyfile=private_key,
    )
    try:
        config.load()
    except OSError as error:
        raise ToneasrError(f"{certificate}: not a PEM certificate with its private key") from error
    return uvicorn.Server(config)
