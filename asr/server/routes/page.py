"""The page's files, from the package."""

from pathlib import Path

from fastapi import APIRouter, Response

from asr.outputs import web
from asr.server.errors import Refusal

router = APIRouter(include_in_schema=False)

# Types are spelled out because Windows' registry can call a script plain text.
TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
FILES = {
    path.name: path
    for folder in (Path(__file__).parents[1] / "page", web.FOLDER)
    for path in folder.iterdir()
    if path.suffix in TYPES
}
ALIASES = {"": "index.html", "docs": "docs.html"}

POLICY = "default-src 'self'; media-src blob:; base-uri 'none'; frame-ancestors 'none'"
# A class report has its script and sound inside it, so it is shown in a frame that reaches nothing.
FRAME_POLICY = (
    "sandbox allow-scripts; default-src 'none'; script-src 'unsafe-inline'; "
    "style-src 'unsafe-inline'; img-src data:; media-src data: blob:; connect-src data:; "
    "frame-ancestors 'self'"
)


@router.api_route("/", methods=["GET", "HEAD"])
@router.api_route("/{name}", methods=["GET", "HEAD"])
def page(name: str = "") -> Response:
    if (path := FILES.get(ALIASES.get(name, name))) is None:
        raise Refusal(404, "not_found", "there is no such page")
    headers = {
        "Content-Security-Policy": FRAME_POLICY if name == "frame.html" else POLICY,
        "X-Content-Type-Options": "nosniff",
        "Cache-Control": "no-cache",
    }
    return Response(path.read_bytes(), media_type=TYPES[path.suffix], headers=headers)
