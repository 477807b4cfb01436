"""What the routes share: the recognisers, the pool that they work in, and the limits."""

import threading
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Annotated

from fastapi import Depends
from starlette.requests import HTTPConnection

from asr.decoding.transcriber import DecodeOptions
from asr.recognizer import Recognizer
from asr.server.errors import Refusal
from asr.server.limits import Limits
from asr.server.pool import Pool, PooledWorkers
from asr.tones.session import ToneSession
from lexicons.errors import ToneasrError
from lexicons.language import LANGUAGES, code_by_script

WARM_UP = Path(__file__).with_name("warm-up.opus")  # egs/sample/hello.wav, compressed
REMEMBERED_VOICES = 256


class Service:
    """The first of `recognizers` is the server's own. `options` are each request's defaults."""

    def __init__(
        self,
        recognizers: Mapping[str, Recognizer],
        options: DecodeOptions,
        limits: Limits,
        threads: int,
    ) -> None:
        self.options, self.limits, self.pool = options, limits, Pool(threads)
        self._workers = PooledWorkers(threads, pool=self.pool)
        self.recognizers = {
            name: replace(recognizer, workers=self._workers)
            for name, recognizer in recognizers.items()
        }
        self.name, self._own = next(iter(self.recognizers.items()))
        self._by_language = {one.language.code: one for one in reversed(self.recognizers.values())}
        self._loading = threading.Lock()
        self._sessions = lru_cache(REMEMBERED_VOICES)(_new_session)

    def warm_up(self) -> None:
        """Load and compile all that a first request would otherwise wait for."""
        import av  # noqa: F401

        for recognizer in self.recognizers.values():
            heard = recognizer.decode(WARM_UP)
            recognizer.tones(WARM_UP, text=heard.text)
            twin = recognizer.with_lexicon([(word.text,) for word in heard.words[:1]])
            for parts in twin.stream_many([WARM_UP], replace(self.options, punctuate=True)):
                list(parts)

    def recognizer(self, model: str) -> Recognizer:
        """A name is only ever looked up among those that the server was started with."""
        return self.recognizers.get(model, self._own)

    def tone_recognizer(self, language: str, text: str) -> Recognizer:
        """For `language`, or else the text's script. One that we have no model of borrows ours."""
        code = language or code_by_script(text) or self._own.language.code
        if code not in self._by_language:
            if code not in (known := LANGUAGES.names()):
                message = f"the language must be one of {', '.join(known)}"
                raise Refusal(400, "unsupported_language", message, "language")
            with self._loading:
                if code not in self._by_language:
                    self._by_language[code] = self._borrowed(code)
        return self._by_language[code]

    def tone_session(self, recognizer: Recognizer, session: str) -> ToneSession:
        """It holds the pitch of a voice's last syllables, and no audio."""
        return self._sessions(recognizer, session)

    def _borrowed(self, code: str) -> Recognizer:
        try:
            recognizer = Recognizer.load(self._own.model.path, language=code)
        except ToneasrError as error:
            message = f"this server's model can't hear the language \"{code}\""
            raise Refusal(400, "unsupported_language", message, "language") from error
        return replace(recognizer, workers=self._workers)


def _new_session(recognizer: Recognizer, session: str) -> ToneSession:
    return recognizer.tone_session()


async def _service_of(connection: HTTPConnection) -> Service:
    service: Service = connection.app.state.service
    return service


TheService = Annotated[Service, Depends(_service_of)]
