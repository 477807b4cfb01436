"""The `toneasr` command. Each subcommand is one module, imported only when it is run."""

import atexit
import gc
import io
import logging
import os
import pkgutil
import signal
import sys
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor
from typing import Annotated

import typer

from lexicons.errors import ToneasrError

# Each name's function or Typer app, and its line in `toneasr --help`.
COMMANDS = {
    "decode": ("asr.cli.decode:decode", "Transcribe recordings."),
    "tones": ("asr.cli.tones:tones", "Show each syllable's expected and heard tone."),
    "listen": ("asr.cli.listen:listen", "Show captions from the microphone or a pipe."),
    "serve": ("asr.cli.serve:serve", "Serve the page and an OpenAI-compatible API."),
    "restyle": ("asr.cli.restyle:restyle", "Write text with digits or traditional characters."),
    "g2p": ("asr.cli.g2p:g2p", "Turn text into words, syllables and tones."),
    "lexicon": ("asr.cli.lexicon:app", "Check, build, export or explain a lexicon."),
    "lm": ("asr.cli.lm:app", "Build, adapt or convert a language model."),
    "prepare": ("asr.cli.prepare:prepare", "Check a corpus and split it for training."),
    "train": ("asr.cli.train:train", "Train a model from a recipe."),
    "score": ("asr.cli.score:score", "Score transcripts against references."),
    "probe": ("asr.cli.probe:probe", "Find the layers of an encoder that know tone."),
}

logger = logging.getLogger(__name__)


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command line and exit: 0 if all went well, 1 on bad input, 2 on bad usage."""
    command = next(iter(sys.argv[1:] if arguments is None else arguments), "")
    _set_up_process(command)
    try:
        build_app(command)(arguments, prog_name="toneasr")  # given none, it expands Windows' *
    except ToneasrError as error:
        logger.error("%s", error)
        sys.exit(1)
    except OSError as error:
        logger.error("%s", f"{error.filename}: {error.strerror}" if error.filename else error)
        sys.exit(1)
    except (BrokenExecutor, MemoryError):
        logger.error("a worker was killed, or memory ran out. Try fewer --threads")
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)


def build_app(command: str) -> typer.Typer:
    """The app with `command` loaded. The others are listed by name only."""
    app = typer.Typer(
        help="Speech recognition for Mandarin and Lhasa Tibetan that reports the tones spoken.",
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,  # Rich would double the time that --help takes
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    app.callback()(_root)
    for name, (target, summary) in COMMANDS.items():
        part = pkgutil.resolve_name(target) if name == command else _misplaced
        if isinstance(part, typer.Typer):
            app.add_typer(part, name=name, short_help=summary, no_args_is_help=True)
        else:
            app.command(name, short_help=summary)(part)
    return app


def _misplaced() -> None:
    raise typer.BadParameter("the command must be the first argument")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print("toneasr", version("toneasr"))
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None: ...


class _StderrHandler(logging.Handler):
    """Writes to whatever `sys.stderr` is now, since a progress bar replaces it for a while."""

    def emit(self, record: logging.LogRecord) -> None:
        label = f"{record.levelname.lower()}: " if record.levelno >= logging.WARNING else ""
        print(label + record.getMessage(), file=sys.stderr, flush=True)


_HANDLER = _StderrHandler()


def _set_up_process(command: str) -> None:
    if command in ("decode", "tones", "listen", "serve"):  # each core has a worker already
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Searching freshly imported modules for cycles, then again at exit, would take 0.2 s.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    for package in ("asr", "lexicons", "tone"):
        logging.getLogger(package).setLevel(logging.INFO)
        logging.getLogger(package).addHandler(_HANDLER)
    # Results are UTF-8 under any locale, and a file name that isn't comes out escaped.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # clean up as for Ctrl-C
    if hasattr(os, "register_at_fork"):  # but a pool ends its own workers with SIGTERM
        os.register_at_fork(after_in_child=lambda: signal.signal(signal.SIGTERM, signal.SIG_DFL))
