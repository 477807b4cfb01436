"""The application: the routes and the page, behind the gate."""

from dataclasses import asdict
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI
from starlette.formparsers import MultiPartParser

from asr.server.access import Access
from asr.server.errors import Error, handle_errors
from asr.server.gate import Gate
from asr.server.routes import exports, live, page, tones, transcriptions
from asr.server.service import Service

DESCRIPTION = """\
Speech recognition that reports the tones spoken. If the server has an API key, send it as \
`Authorization: Bearer KEY`.

`/v1/live` is a WebSocket. Send 16-bit little-endian mono PCM in binary messages, and then the \
text `{"type": "finish"}`. Each reply is a result in JSON: a partial one replaces the one before, \
and one with `"final": true` never changes. The query, or a first JSON message, may set `rate` \
(16000), `model`, `prompt`, `lexicon`, `punctuate`, `digits` and `traditional`."""


def create_app(service: Service, access: Access) -> FastAPI:
    MultiPartParser.spool_max_size = 0  # no limit, so that audio is never written to disk
    app = FastAPI(
        title="toneasr",
        version=version("toneasr"),
        description=DESCRIPTION,
        docs_url=None,  # FastAPI's own pages load their scripts from another host
        redoc_url=None,
        responses={"4XX": {"model": Error, "description": "A refusal, with its cause"}},
    )
    app.state.service = service
    app.add_middleware(Gate, access=access, limits=service.limits)
    handle_errors(app)

    @app.get("/health", summary="Readiness, the model and the limits")
    async def health() -> dict[str, Any]:
        """The server answers nothing until its models are warm. This needs no API key."""
        return {
            "status": "ok",
            "model": service.name,
            "needs_key": access.key is not None,
            "limits": asdict(service.limits),
        }

    for routes in transcriptions, tones, live, exports, page:
        app.include_router(routes.router)
    return app
