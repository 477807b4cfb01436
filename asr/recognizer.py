"""The way in: load a model, then call `decode` or `tones`."""

import os
from collections.abc import Callable, Iterable, Iterator
from copy import copy
from dataclasses import replace
from functools import cache, cached_property, partial
from itertools import groupby
from operator import itemgetter
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from asr.audio import Audio, Recording
from asr.audio.cutting import Excerpt, cut, is_steady
from asr.decoding.joining import joined, running_text
from asr.decoding.phrasing import BREAKS_FILE, BreakModel
from asr.decoding.transcriber import DecodeOptions, Transcriber
from asr.features import FeatureConfig, extract
from asr.lattice import Lattice, Weights
from asr.lm import NgramModel
from asr.lm.lexicon import Lexicon
from asr.model.folder import DEFAULT_MODEL, INFO, ModelFolder
from asr.model.network import AcousticModel
from asr.rescoring import RESCORERS
from asr.result import Result
from asr.runtime.compiling import set_up_numba
from asr.runtime.formats import loading
from asr.runtime.parallel import ordered_map
from asr.search import SEARCHES
from asr.search.graph import Graph
from asr.spoken import Listener, Stretch
from lexicons.errors import ModelError, ToneasrError
from lexicons.files import LexiconSource, as_entries
from lexicons.words import Entry

PathLike = str | os.PathLike[str]
# A recording's place in the batch, then an excerpt of it and its empty result, or a failure.
_Job = tuple[int, Excerpt | None, Result | ToneasrError]


class Recognizer:
    """A loaded model. It never changes, so threads can share it."""

    def __init__(
        self,
        model: ModelFolder,
        *,
        lm: PathLike | None = None,
        search: str = "native",
        rescore: bool | str = True,
        encoding: str | None = None,
        threads: int | None = None,
        fork: bool = False,
    ) -> None:
        if threads is not None and threads < 1:
            raise ToneasrError(f"threads is {threads}, but must be at least 1")
        set_up_numba()
        self.model, self.language, self.units = model, model.language, model.units()
        with loading(model.path / INFO):
            self.features = FeatureConfig.from_json(model.info["features"], model.path)
            extract(np.zeros(800, np.float32), self.features)
            self.weights = Weights.from_json(
                model.info.get("weights" if rescore else "weights_no_rescore", {})
            )
        self.acoustic = AcousticModel(model.path, self.features)
        if self.acoustic.units != len(self.units.symbols):
            raise ModelError(f"{model.path / INFO}: its units are not the acoustic network's")
        self.listener = Listener(model.path, self.language, self.units)
        rescorer = model.info.get("rescorer", "maxent") if rescore is True else rescore
        self._rescorer = RESCORERS[rescorer](self.listener) if rescorer else None
        self._search = SEARCHES[search]
        self._map = partial(ordered_map, workers=threads, fork=fork)
        self._entries: tuple[Entry, ...] = ()
        # `tones` needs no word lexicon or language model, so they load on first use.
        self._graph = cache(partial(self._load_graph, lm, encoding))

    @classmethod
    def load(
        cls,
        model: PathLike = DEFAULT_MODEL,
        *,
        lexicon: LexiconSource = None,
        lexicon_format: str | None = None,
        closed: bool = False,
        encoding: str | None = None,
        **settings: Any,
    ) -> Self:
        """Load a bundled model, a folder or a Hugging Face repo.

        `settings` are `lm` (an ARPA file or a folder), `search`, `rescore` (false, or a rescorer's
        name), `threads` (default: all cores) and `fork` (see `asr.runtime.parallel.ordered_map`).
        """
        recognizer = cls(ModelFolder.open(model), encoding=encoding, **settings)
        return recognizer.with_lexicon(
            lexicon, format=lexicon_format, closed=closed, encoding=encoding
        )

    def with_lexicon(
        self,
        lexicon: LexiconSource,
        *,
        format: str | None = None,
        closed: bool = False,
        encoding: str | None = None,
    ) -> Self:
        """A recogniser that also favours these words or, if `closed`, knows no others.

        It shares this one's model, and this one stays as it was.
        """
        if lexicon is None and not closed:
            return self
        entries = tuple(as_entries(lexicon, self.language, format, encoding))
        twin = copy(self)
        twin._entries = entries if closed else self._entries + entries
        twin._graph = cache(lambda: self.graph.with_entries(entries, closed))
        vars(twin).pop("transcriber", None)
        return twin

    def decode(self, audio: Audio, rate: int | None = None, **options: Any) -> Result:
        """Recognise a file, or samples at `rate`. `options` are as for `stream_many`."""
        parts = self.stream(audio, rate, **options)
        return joined(parts, self.language, options.get("nbest"))

    def stream(self, audio: Audio, rate: int | None = None, **options: Any) -> Iterator[Result]:
        """The same as `decode`, as a result for each stretch as soon as it is ready."""
        for parts in self.stream_many([_with_rate(audio, rate)], **options):
            yield from parts

    def decode_many(
        self, audios: Iterable[Audio], **options: Any
    ) -> Iterator[Result | ToneasrError]:
        """A result for each recording, in order, or the error that it gave."""
        for parts in self.stream_many(audios, **options):
            yield _caught(joined, parts, self.language, options.get("nbest"))

    def stream_many(
        self,
        audios: Iterable[Audio],
        *,
        lexicon: LexiconSource = None,
        lexicon_format: str | None = None,
        closed: bool = False,
        channel: int | None = None,
        **options: Any,
    ) -> Iterator[Iterator[Result]]:
        """Each recording's parts, in order. Reading a bad recording's parts raises its error.

        `lexicon` adds to the recogniser's own. `options` are the fields of `DecodeOptions`.
        """
        if isinstance(audios, str | os.PathLike):
            raise ToneasrError(f"{audios}: give a list of recordings, or call `decode` for one")
        twin = self.with_lexicon(lexicon, format=lexicon_format, closed=closed)
        chosen = DecodeOptions(**options)
        chosen.styles(self.language)  # a style that the language lacks fails now, and only once
        work = partial(self._decode_excerpt, twin.transcriber, chosen)
        for _, outcomes in groupby(self._map(work, _jobs(audios, channel)), itemgetter(0)):
            yield _raising(outcome for _, outcome in outcomes)

    def tones(
        self,
        audio: Audio,
        rate: int | None = None,
        *,
        text: str | None = None,
        lexicon: LexiconSource = None,
        channel: int | None = None,
    ) -> Result:
        """Each syllable's tones: aligned to `text`, or recognised with no word model."""
        recording = Recording(_with_rate(audio, rate), channel)
        return self.with_lexicon(lexicon)._tones(recording, text, self._map)

    def tones_many(
        self,
        jobs: Iterable[tuple[Audio, str | None]],
        lexicon: LexiconSource = None,
        channel: int | None = None,
    ) -> Iterator[Result | ToneasrError]:
        """`tones` for each recording and its text, in order, or the error that it gave."""
        twin, jobs = self.with_lexicon(lexicon), list(jobs)
        # Recordings share out the cores if there are several, and a lone one's stretches if not.
        inner = self._map if len(jobs) == 1 else map

        def work(job: tuple[Audio, str | None]) -> Result | ToneasrError:
            return _caught(lambda: twin._tones(Recording(job[0], channel), job[1], inner))

        # A forked worker has no standard input.
        piped = any(isinstance(audio, str) and audio == "-" for audio, _ in jobs)
        return self._map(work, jobs, fork=False) if piped else self._map(work, jobs)

    @property
    def graph(self) -> Graph:
        """The lexicons and language model that the search walks."""
        return self._graph()

    def analyse(self, samples: NDArray[np.float32], start: float = 0.0) -> Stretch:
        """Features and network outputs for a short excerpt of 16 kHz mono."""
        features = extract(samples, self.features)
        return Stretch(start, features, self.acoustic(features))

    def stretches(self, audio: Audio) -> Iterator[Stretch]:
        """A recording cut at its pauses and analysed."""
        recording = audio if isinstance(audio, Recording) else Recording(audio)
        return self._map(self._analyse_excerpt, cut(recording.blocks()))

    def rescore(self, lattice: Lattice, stretch: Stretch) -> Lattice:
        return self._rescorer(lattice, stretch) if self._rescorer else lattice

    def _load_graph(self, lm_path: PathLike | None, encoding: str | None) -> Graph:
        with loading(folder := self.model.part("lexicon")):
            lexicon = Lexicon.load(folder, self.language)
        if lm_path is not None:
            lm = NgramModel.load(os.fspath(lm_path), encoding)
        else:
            with loading(folder := self.model.part("lm")):
                folder.stat()
                lm = NgramModel.load(folder)
        return Graph.build(lexicon, lm, self.units, self.language)

    @cached_property
    def transcriber(self) -> Transcriber:
        breaks = cache(partial(BreakModel.load, self.model.part(BREAKS_FILE)))
        search = self._search(self.graph)
        return Transcriber(self.graph, search, self.rescore, self.weights, self.listener, breaks)

    def _analyse_excerpt(self, excerpt: Excerpt) -> Stretch:
        return self.analyse(excerpt.samples, excerpt.start)

    def _decode_excerpt(
        self, transcriber: Transcriber, options: DecodeOptions, job: _Job
    ) -> tuple[int, Result | ToneasrError]:
        place, excerpt, part = job
        if excerpt is None or isinstance(part, ToneasrError) or is_steady(excerpt.samples):
            return place, part
        try:
            words, nbest = transcriber(self._analyse_excerpt(excerpt), options, excerpt.at_pause)
        except ModelError:
            raise
        except ToneasrError as error:
            return place, ToneasrError(f"{part.audio}: {error}")
        text = running_text(words, self.language)
        return place, replace(part, text=text, words=words, nbest=nbest)

    def _tones(self, recording: Recording, text: str | None, mapper: Callable[..., Any]) -> Result:
        stretches = mapper(self._analyse_excerpt, cut(recording.blocks()))
        result = self._analyser(
            recording.name, stretches, lambda: recording.seconds, text, self._entries
        )
        return replace(result, warnings=(*recording.warnings, *result.warnings))

    @cached_property
    def _analyser(self) -> Callable[..., Result]:
        from asr.tones.analysis import ToneAnalyser

        return ToneAnalyser(self.listener)


def _with_rate(audio: Any, rate: int | None) -> Audio:
    return audio if rate is None else (audio, rate)


def _jobs(audios: Iterable[Audio], channel: int | None) -> Iterator[_Job]:
    for place, audio in enumerate(audios):
        try:
            recording = Recording(audio, channel)
            for excerpt in cut(recording.blocks()):
                warnings = tuple(recording.warnings) if excerpt.last else ()
                yield place, excerpt, Result(recording.name, "", (), excerpt.end, warnings=warnings)
        except ToneasrError as error:
            yield place, None, error


def _raising(outcomes: Iterable[Result | ToneasrError]) -> Iterator[Result]:
    for outcome in outcomes:
        if isinstance(outcome, ToneasrError):
            raise outcome
        yield outcome


def _caught(function: Callable[..., Result], *arguments: Any) -> Result | ToneasrError:
    try:
        return function(*arguments)
    except ModelError:
        raise
    except ToneasrError as error:
        return error
