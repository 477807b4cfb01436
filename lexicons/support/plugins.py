"""Looking up a named part, built in or added by another package through an entry point."""

import pkgutil
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

from lexicons.errors import ToneasrError

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Registry(Generic[T]):
    """The parts of one kind. Other packages add theirs under the group `toneasr.<kind>`."""

    kind: str
    built_in: Mapping[str, str]  # name to "module:attribute", imported on first use

    def __getitem__(self, name: str) -> T:
        target = self.built_in.get(name) or self._installed().get(name)
        if target is None:
            kind = self.kind.replace("_", " ")
            raise ToneasrError(f'unknown {kind} "{name}": choose from {", ".join(self.names())}')
        part: T = pkgutil.resolve_name(target)
        return part

    def names(self) -> list[str]:
        return sorted({*self.built_in, *self._installed()})

    def _installed(self) -> dict[str, str]:
        from importlib.metadata import entry_points  # slow to import, and built-ins don't need it

        return {point.name: point.value for point in entry_points(group=f"toneasr.{self.kind}")}
