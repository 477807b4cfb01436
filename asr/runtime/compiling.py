"""Numba at start-up: saying why the first run is slow, and making the later ones quick."""

import logging
from functools import cache
from typing import Any

from numba.core import caching, event, runtime

logger = logging.getLogger(__name__)

_load = caching.Cache.load_overload


class _Announcer(event.Listener):
    announced = False

    def on_start(self, _: event.Event) -> None:
        if not self.announced:
            self.announced = True
            logger.info("compiling the decoder for this machine; later runs start at once")

    def on_end(self, _: event.Event) -> None: ...


@cache
def set_up_numba() -> None:
    event.register("numba:compile", _Announcer())
    caching.Cache.load_overload = _load_without_compiler  # type: ignore[method-assign]


def _load_without_compiler(cache: Any, signature: Any, context: Any) -> Any:
    """Numba imports its whole compiler, and SciPy, before it loads a cached kernel: 0.3 s.

    Our kernels need only its memory manager. If one isn't cached, compiling does the rest.
    """
    module = getattr(getattr(cache, "_py_func", None), "__module__", None) or ""
    if not module.startswith(("asr.", "tone.")):
        return _load(cache, signature, context)
    context.refresh = lambda: runtime.rtsys.initialize(context)  # under Numba's compiler lock
    try:
        return _load(cache, signature, context)
    finally:
        del context.refresh
