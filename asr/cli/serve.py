"""`toneasr serve`."""

import gc
import logging
from pathlib import Path
from typing import Annotated

from typer import BadParameter, Option

from asr.cli import options as shared
from asr.model import DEFAULT_MODEL
from asr.server.limits import Limits
from lexicons.errors import ToneasrError

LIMITS = Limits()
PACKAGES = "fastapi", "python_multipart", "uvicorn", "websockets"

logger = logging.getLogger(__name__)


def serve(
    host: Annotated[
        str, Option(help="The address to listen on. Any but the loopback one needs an API key.")
    ] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    model: Annotated[
        list[str] | None,
        Option(
            "--model",
            "-m",
            help="A bundled name, a folder or a Hugging Face repo id. Repeat it to offer several; "
            f"the first is the server's own.  [default: {DEFAULT_MODEL}]",
        ),
    ] = None,
    lexicon: shared.LexiconOption = None,
    lexicon_format: shared.LexiconFormatOption = None,
    encoding: shared.EncodingOption = None,
    punctuate: shared.PunctuateOption = False,
    digits: shared.DigitsOption = False,
    traditional: shared.TraditionalOption = False,
    api_key: Annotated[
        str | None,
        Option(envvar="TONEASR_API_KEY", show_envvar=True, help="What clients must send."),
    ] = None,
    allow_host: Annotated[
        list[str] | None, Option(help="A name by which a proxy reaches the server. Repeatable.")
    ] = None,
    certificate: Annotated[
        Path | None, Option(exists=True, help="A PEM file, to serve HTTPS.")
    ] = None,
    private_key: Annotated[
        Path | None, Option(exists=True, help="The certificate's key, if it is a file apart.")
    ] = None,
    max_megabytes: Annotated[
        float, Option(min=0.01, help="The largest request.")
    ] = LIMITS.upload_megabytes,
    max_minutes: Annotated[float, Option(min=0.01, help="The longest recording.")] = LIMITS.minutes,
    max_requests: Annotated[int, Option(min=1, help="Requests at once.")] = LIMITS.requests,
    max_streams: Annotated[int, Option(min=1, help="Live streams at once.")] = LIMITS.streams,
    threads: shared.ThreadsOption = None,
) -> None:
    """Serve a page for practising tones and transcribing, and an OpenAI-compatible API."""
    _need_extra()
    from asr.decoding.transcriber import DecodeOptions
    from asr.recognizer import Recognizer
    from asr.runtime.parallel import available_cores
    from asr.server.access import Access
    from asr.server.running import listening_socket, make_server
    from asr.server.service import Service

    if private_key and not certificate:
        raise BadParameter("--private-key needs --certificate")
    access = Access(host, api_key or None, tuple(allow_host or ()))
    limits = Limits(
        upload_megabytes=max_megabytes,
        minutes=max_minutes,
        tones_minutes=min(max_minutes, LIMITS.tones_minutes),
        requests=max_requests,
        streams=max_streams,
    )
    with listening_socket(host, port) as socket:
        # Clients see a folder's last name, and nothing of where it is.
        recognizers = {
            Path(name).resolve().name if Path(name).exists() else name: Recognizer.load(
                name, lexicon=lexicon, lexicon_format=lexicon_format, encoding=encoding
            )
            for name in model or [DEFAULT_MODEL]
        }
        options = DecodeOptions(punctuate=punctuate, digits=digits, traditional=traditional)
        service = Service(recognizers, options, limits, threads or available_cores())
        server = make_server(service, access, certificate, private_key)
        service.warm_up()
        # From here the process lives long: set the models aside, and collect the rest often.
        gc.freeze()
        gc.set_threshold(2_000, 5, 5)
        logging.getLogger("lexicons").setLevel(logging.ERROR)  # its warnings quote users' words
        address = f"[{host}]" if ":" in host else host
        scheme = "https" if certificate else "http"
        logger.info(
            "%s is ready at %s://%s:%d", service.name, scheme, address, socket.getsockname()[1]
        )
        try:
            server.run([socket])
        finally:
            service.pool.close()
            gc.collect()  # soxr complains of any resampler that is still alive at exit


def _need_extra() -> None:
    from importlib.util import find_spec

    if not all(map(find_spec, PACKAGES)):
        raise ToneasrError('the server needs the extra "serve": pip install ".[serve]" in a clone')
