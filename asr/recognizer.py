"""The way in: load a model, then call `decode` or `tones`."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from itertools import chain
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from asr.audio import Audio, Recording, with_rate
from asr.audio.cutting import Excerpt, cut
from asr.borrowing.graph import no_open_graph, word_list_graph
from asr.borrowing.listener import ShapeListener
from asr.borrowing.network import BorrowedNetwork
from asr.decoding.batches import decode_batch
from asr.decoding.joining import joined
from asr.decoding.joint import JOINT_WEIGHTS, JointSearch, Judges
from asr.decoding.joint.vocabulary import Vocabulary
from asr.decoding.live import LiveSession
from asr.decoding.phrasing import BREAKS_FILE, BreakModel
from asr.decoding.transcriber import DecodeOptions, Transcriber
from asr.features import extract
from asr.frames import SAMPLE_RATE
from asr.lattice import Lattice, Weights
from asr.lm import NgramModel
from asr.lm.lexicon import Lexicon
from asr.model import DEFAULT_MODEL
from asr.model.folder import INFO, ModelFolder
from asr.model.network import AcousticModel
from asr.rescoring import RESCORERS, Rescorer
from asr.result import Result
from asr.runtime.formats import loading
from asr.runtime.parallel import Workers
from asr.search import SEARCHES, Search
from asr.search.graph import Graph
from asr.spoken import Listener, Stretch
from asr.units import Units
from lexicons.errors import ModelError, ToneasrError, caught
from lexicons.files import LexiconSource, as_entries
from lexicons.language import Language, get_language
from lexicons.words import Entry

if TYPE_CHECKING:
    from asr.tones.analysis import ToneAnalyser
    from asr.tones.batches import Job
    from asr.tones.session import ToneSession

PathLike = str | os.PathLike[str]


@dataclass(frozen=True, eq=False, repr=False)
class Recognizer:
    """A loaded model, made by `load`. It never changes, so threads can share it."""

    model: ModelFolder
    language: Language
    units: Units
    acoustic: AcousticModel | BorrowedNetwork
    listener: Listener
    weights: Weights
    rescore: Rescorer
    workers: Workers
    _search: Callable[[Graph], Search]
    # These load on first use: `tones` needs no graph, and `decode` no tone analyser.
    _graph: Callable[[], Graph]
    _breaks: Callable[[], BreakModel]
    _analyser: Callable[[], "ToneAnalyser"]
    entries: tuple[Entry, ...] = ()  # the user's own words
    _list_graph: Callable[[], Graph] | None = None  # for a closed list, if `_graph` won't do
    _judges: Callable[[], Judges] | None = None  # pretrained models, if they help to choose words

    @classmethod
    def load(
        cls,
        model: PathLike = DEFAULT_MODEL,
        *,
        language: str | None = None,
        lexicon: LexiconSource = None,
        lexicon_format: str | None = None,
        closed: bool = False,
        lm: PathLike | None = None,
        encoding: str | None = None,
        search: str = "native",
        rescore: bool | str = True,
        joint: bool = True,
        threads: int | None = None,
        fork: bool | None = None,
    ) -> Self:
        """Load a bundled model, a folder or a Hugging Face repo.

        `lm` is an ARPA file or a folder. `rescore` may be a rescorer's name. Without `joint`, a
        model that has Whisper's decoder gives its first pass alone. `threads` defaults to all
        cores, and `fork` is as for `asr.runtime.parallel.ordered_map`.

        A `language` that is not the model's borrows its network, which is enough for `tones` and
        for decoding a `closed` word list.
        """
        # k2 batches its threads' calls, and CUDA can't be forked.
        workers = Workers(threads, fork if search == "native" else False)
        folder = ModelFolder.open(model)
        info, units = folder.info, folder.units()
        acoustic = _open_network(folder)
        if acoustic.units != len(units.symbols):
            raise ModelError(f"{folder.path / INFO}: its units are not the acoustic network's")
        listener = Listener(folder.path, folder.language, units)
        rescorer = info.rescorer if rescore is True else rescore
        recognizer = cls(
            folder,
            folder.language,
            units,
            acoustic,
            listener,
            info.weights if rescore else info.weights_no_rescore,
            RESCORERS[rescorer](listener) if rescorer else _unchanged,
            workers,
            SEARCHES[search],
            cache(partial(_load_graph, folder, units, lm, encoding)),
            cache(lambda: BreakModel.load(folder.part(BREAKS_FILE))),
            cache(partial(_load_analyser, listener)),
        )
        if joint and (encoder := info.features.encoder) and encoder.decoder:
            judges = cache(partial(Judges.load, encoder, info.proofreader, folder.language.code))
            recognizer = replace(recognizer, _judges=judges)
        if language not in (None, info.language):
            recognizer = recognizer._lent(acoustic, get_language(language))
        return recognizer.with_lexicon(
            lexicon, format=lexicon_format, closed=closed, encoding=encoding
        )

    def _lent(self, acoustic: AcousticModel, language: Language) -> Self:
        """This recogniser's network in the service of another language."""
        network = BorrowedNetwork(acoustic, self.model, language)
        listener = ShapeListener(language, network.units)
        return replace(
            self,
            language=language,
            units=network.units,
            acoustic=network,
            listener=listener,
            weights=Weights(),
            rescore=_unchanged,
            _judges=None,
            _graph=partial(no_open_graph, language),
            _list_graph=cache(partial(word_list_graph, language, network.units)),
            _breaks=BreakModel.unfitted,
            _analyser=cache(partial(_load_analyser, listener)),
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
        base = self._list_graph if closed and self._list_graph else self._graph
        return replace(
            self,
            entries=entries if closed else self.entries + entries,
            _graph=cache(lambda: base().with_entries(entries, closed)),
            _judges=None if closed else self._judges,  # they would only propose other words
        )

    def decode(
        self,
        audio: Audio | NDArray[Any],
        rate: int | None = None,
        *,
        lexicon: LexiconSource = None,
        lexicon_format: str | None = None,
        closed: bool = False,
        channel: int | None = None,
        nbest: int = 0,
        punctuate: bool = False,
        digits: bool = False,
        traditional: bool = False,
    ) -> Result:
        """Recognise a file, or samples at `rate`. `lexicon` adds to the recogniser's own."""
        twin = self.with_lexicon(lexicon, format=lexicon_format, closed=closed)
        options = DecodeOptions(nbest, punctuate, digits, traditional)
        recordings = twin.stream_many([with_rate(audio, rate)], options, channel)
        return joined(chain.from_iterable(recordings), self.language, nbest)

    def stream(
        self,
        audio: Audio | NDArray[Any],
        rate: int | None = None,
        *,
        lexicon: LexiconSource = None,
        lexicon_format: str | None = None,
        closed: bool = False,
        channel: int | None = None,
        nbest: int = 0,
        punctuate: bool = False,
        digits: bool = False,
        traditional: bool = False,
    ) -> Iterator[Result]:
        """The same as `decode`, as a result for each stretch as soon as it is ready."""
        twin = self.with_lexicon(lexicon, format=lexicon_format, closed=closed)
        options = DecodeOptions(nbest, punctuate, digits, traditional)
        return chain.from_iterable(twin.stream_many([with_rate(audio, rate)], options, channel))

    def decode_many(
        self,
        audios: Iterable[Audio],
        *,
        lexicon: LexiconSource = None,
        lexicon_format: str | None = None,
        closed: bool = False,
        channel: int | None = None,
        nbest: int = 0,
        punctuate: bool = False,
        digits: bool = False,
        traditional: bool = False,
    ) -> Iterator[Result | ToneasrError]:
        """A result for each recording, in order, or the error that it gave."""
        twin = self.with_lexicon(lexicon, format=lexicon_format, closed=closed)
        options = DecodeOptions(nbest, punctuate, digits, traditional)
        for parts in twin.stream_many(audios, options, channel):
            yield caught(joined, parts, self.language, nbest)

    def stream_many(
        self, audios: Iterable[Audio], options: DecodeOptions, channel: int | None = None
    ) -> Iterator[Iterator[Result]]:
        """Each recording's parts, in order. Reading a bad recording's parts raises its error."""
        if isinstance(audios, str | os.PathLike):
            raise ToneasrError(f"{audios}: give a list of recordings, or call `decode` for one")
        options.styles(self.language)  # a style that the language lacks fails now, and only once
        return decode_batch(
            audios, channel, self.analyse_excerpt, self.transcriber, options, self.workers
        )

    def live(
        self,
        rate: int = SAMPLE_RATE,
        *,
        lexicon: LexiconSource = None,
        lexicon_format: str | None = None,
        closed: bool = False,
        nbest: int = 0,
        punctuate: bool = False,
        digits: bool = False,
        traditional: bool = False,
    ) -> LiveSession:
        """A session that takes audio at `rate` as it arrives, and gives results as they form."""
        twin = self.with_lexicon(lexicon, format=lexicon_format, closed=closed)
        options = DecodeOptions(nbest, punctuate, digits, traditional)
        return LiveSession(self.analyse_excerpt, twin.transcriber, options, rate)

    def tones(
        self,
        audio: Audio | NDArray[Any],
        rate: int | None = None,
        *,
        text: str | None = None,
        lexicon: LexiconSource = None,
        channel: int | None = None,
    ) -> Result:
        """Each syllable's tones: aligned to `text`, or recognised with no word model."""
        [outcome] = self.tones_many([(with_rate(audio, rate), text)], lexicon, channel)
        if isinstance(outcome, ToneasrError):
            raise outcome
        return outcome

    def tones_many(
        self,
        jobs: Iterable["Job"],
        lexicon: LexiconSource = None,
        channel: int | None = None,
    ) -> Iterator[Result | ToneasrError]:
        """`tones` for each `(audio, text)`, in order, or the error that it gave.

        Jobs of the form `(audio, text, speaker)` with the same speaker are heard as one voice.
        """
        from asr.tones.batches import tones_batch

        entries = self.with_lexicon(lexicon).entries
        return tones_batch(
            jobs, channel, self.analyse_excerpt, self._analyser(), entries, self.workers
        )

    def tone_session(self, speaker: str = "") -> "ToneSession":
        """An object whose `tones` remembers one speaker's voice from each recording to the next."""
        from asr.tones.session import ToneSession

        return ToneSession(
            speaker, self.analyse_excerpt, self._analyser(), self.entries, self.workers
        )

    @property
    def graph(self) -> Graph:
        """The lexicons and language model that the search walks."""
        return self._graph()

    @cached_property
    def transcriber(self) -> Transcriber:
        graph, info, weights = self.graph, self.model.info, self.weights
        search, joint = self._search(graph), None
        if self._judges is not None:
            tuned = info.weights_joint or JOINT_WEIGHTS
            joint = JointSearch(self._judges(), Vocabulary(graph), search, weights, tuned)
        return Transcriber(
            graph, search, self.rescore, weights, self.listener, self._breaks, joint, info.larger
        )

    def analyse(self, samples: NDArray[np.float32], start: float = 0.0) -> Stretch:
        """Features and network outputs for a short excerpt of 16 kHz mono."""
        features = extract(samples, self.model.info.features)
        return Stretch(start, features, self.acoustic(features))

    def analyse_excerpt(self, excerpt: Excerpt) -> Stretch:
        return self.analyse(excerpt.samples, excerpt.start)

    def stretches(self, audio: Audio) -> Iterator[Stretch]:
        """A recording cut at its pauses and analysed."""
        recording = audio if isinstance(audio, Recording) else Recording(audio)
        return self.workers.map(self.analyse_excerpt, cut(recording.blocks()))


def _open_network(model: ModelFolder) -> AcousticModel:
    """The features are tried meanwhile, which starts Numba while ONNX Runtime needs no GIL."""
    with ThreadPoolExecutor(1) as pool:
        trial = pool.submit(extract, np.zeros(800, np.float32), model.info.features)
        try:
            return AcousticModel(model.path, model.info.features)
        finally:
            with loading(model.path / INFO):
                trial.result()


def _load_graph(
    model: ModelFolder, units: Units, lm_path: PathLike | None, encoding: str | None
) -> Graph:
    with loading(folder := model.part("lexicon")):
        lexicon = Lexicon.load(folder, model.language)
    if lm_path is not None:
        lm = NgramModel.load(os.fspath(lm_path), encoding)
    else:
        with loading(folder := model.part("lm")):
            folder.stat()
            lm = NgramModel.load(folder)
    return Graph.build(lexicon, lm, units, model.language)


def _load_analyser(listener: Listener) -> "ToneAnalyser":
    from asr.tones.analysis import ToneAnalyser

    return ToneAnalyser(listener)


def _unchanged(lattice: Lattice, stretch: Stretch) -> Lattice:
    return lattice
