"""TOML files and `key=value` overrides, checked against frozen dataclasses."""

import dataclasses
import difflib
import os
import re
import tomllib
from collections.abc import Sequence
from pathlib import Path
from types import UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

from pydantic import ConfigDict, TypeAdapter, ValidationError

from lexicons.errors import ToneasrError
from lexicons.support.textfile import EncodingError, read_lines

T = TypeVar("T")
Table = dict[str, Any]

DATA = "{data}"
QUOTING = "put a Windows path in 'single quotes'"
STRICT = ConfigDict(strict=True, allow_inf_nan=False)
KINDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text in quotes"}


class ConfigError(ToneasrError):
    """A recipe has a key or value that means nothing."""


@dataclasses.dataclass(frozen=True, slots=True)
class Value:
    """One setting, with where it was written: for messages, and for relative paths."""

    value: Any
    origin: str
    folder: Path = Path()


def read_settings(path: Path, extending: Sequence[Path] = ()) -> Table:
    """A file's settings over those of the file that it `extends`. Tables merge; lists don't."""
    if path.resolve() in extending:
        raise ConfigError(f"{path}: extends itself")
    try:
        text = "\n".join(read_lines(path))
        table = tomllib.loads(text)
    except EncodingError:
        raise ConfigError(f"{path}: not UTF-8, as TOML must be: save it as UTF-8") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        hint = f": {QUOTING}" if re.search(r"\\\S", text) else ""
        raise ConfigError(f"{path}: not TOML: {error}{hint}") from None
    base = table.pop("extends", None)
    settings: Table = _marked(table, str(path), path.parent)
    if base is None:
        return settings
    if not isinstance(base, str):
        raise ConfigError(f"{path}: extends must be one file's name in quotes")
    return _merged(read_settings(path.parent / base, [*extending, path.resolve()]), settings)


def override(settings: Table, assignment: str) -> None:
    """Apply `a.b=value`. The value is TOML, or else plain text; a number picks from a list."""
    key, equals, text = (part.strip() for part in assignment.partition("="))
    if not equals or not key:
        raise ConfigError(f"--set {assignment}: write it as key=value")
    try:
        value = tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        value = text
    node: Any = settings
    *parents, last = key.split(".")
    try:
        for name in parents:
            node = node[int(name)] if isinstance(node, list) else node.setdefault(name, {})
        node[int(last) if isinstance(node, list) else last] = _marked(value, "--set", Path())
    except (ValueError, IndexError, AttributeError, TypeError):
        raise ConfigError(f"--set {assignment}: the recipe has no such table or item") from None


def _marked(node: Any, origin: str, folder: Path) -> Any:
    if isinstance(node, dict):
        return {key: _marked(item, origin, folder) for key, item in node.items()}
    if isinstance(node, list):
        return [_marked(item, origin, folder) for item in node]
    return Value(node, origin, folder)


def _merged(base: Table, changes: Table) -> Table:
    merged = dict(base)
    for key, item in changes.items():
        both = isinstance(item, dict) and isinstance(base.get(key), dict)
        merged[key] = _merged(base[key], item) if both else item
    return merged


@dataclasses.dataclass(frozen=True, slots=True)
class Builder:
    """Makes dataclasses from settings, by their fields' types."""

    recipe: Path
    data: Path | None = None  # what `{data}` stands for at the start of a path

    def build(self, kind: type[T], node: Any, key: str = "", default: Any = None) -> T:
        fields = {field.name: field for field in dataclasses.fields(kind) if field.init}  # type: ignore[arg-type]
        required = [
            name for name, field in fields.items() if _default(field) is dataclasses.MISSING
        ]
        if isinstance(node, Value) and len(required) == 1:  # "a.tsv" for {path = "a.tsv"}
            node = {required[0]: node}
        if not isinstance(node, dict):
            raise self._wrong(node, key, "a table")
        hints, values = get_type_hints(kind), {}
        for name, item in node.items():
            path = f"{key}.{name}".lstrip(".")
            if name not in fields:
                near = difflib.get_close_matches(name.lower(), fields, 1)
                hint = f'did you mean "{near[0]}"?' if near else f"choose from {', '.join(fields)}"
                raise ConfigError(f'{self._origin(item)}: unknown key "{path}": {hint}')
            inner = getattr(default, name, _default(fields[name]))
            values[name] = self._convert(hints[name], item, path, inner)
        try:
            if isinstance(default, kind):
                return dataclasses.replace(default, **values)  # type: ignore[type-var]
            if missing := [name for name in required if name not in values]:
                raise ConfigError(f'"{missing[0]}" is missing')
            return kind(**values)
        except (ToneasrError, ValueError) as error:
            raise ConfigError(f"{self._origin(node)}: {key + ': ' if key else ''}{error}") from None

    def _convert(self, kind: Any, node: Any, key: str, default: Any = None) -> Any:
        """Write out our short forms and resolve paths. Pydantic checks every other value."""
        if get_origin(kind) is UnionType:  # TOML has no None
            kind = get_args(kind)[0]
        if dataclasses.is_dataclass(kind):
            return self.build(kind, node, key, default)  # type: ignore[arg-type]
        if get_origin(kind) is tuple:  # one item stands for a list of one
            items = enumerate(node if isinstance(node, list) else [node])
            return tuple(self._convert(get_args(kind)[0], item, f"{key}.{n}") for n, item in items)
        value = node.value if isinstance(node, Value) else node
        if kind is Path:
            return self._path(self._checked(str, value or None, node, key), node, key)
        whole = kind is int and isinstance(value, float) and value.is_integer()  # 1e6
        return self._checked(kind, int(value) if whole else value, node, key)

    def _checked(self, kind: Any, value: Any, node: Any, key: str) -> Any:
        try:
            return TypeAdapter(kind, config=STRICT).validate_python(value)
        except ValidationError as error:
            wanted = error.errors()[0]["msg"].removeprefix("Input should be ")
            raise self._wrong(node, key, KINDS.get(kind, wanted)) from None

    def _path(self, text: str, node: Value, key: str) -> Path:
        if re.search(r"[\0-\x1f]", text):  # "C:\new" has a line break in it
            raise ConfigError(f"{node.origin}: {key} is {text!r}: {QUOTING}")
        if not text.startswith(DATA):
            return (node.folder / os.path.expanduser(text)).absolute()  # noqa: PTH111
        if self.data is None:
            raise ConfigError(f"{node.origin}: {key} starts with {DATA}: give that as --data PATH")
        return (self.data / text.removeprefix(DATA).lstrip("/")).absolute()

    def _wrong(self, node: Any, key: str, wanted: str) -> ConfigError:
        kind = "a table" if isinstance(node, dict) else "this list"
        found = repr(node.value) if isinstance(node, Value) else kind
        return ConfigError(f"{self._origin(node)}: {key} must be {wanted}, not {found}")

    def _origin(self, node: Any) -> str:
        while node and not isinstance(node, Value):
            node = [*node.values()][-1] if isinstance(node, dict) else node[-1]
        return node.origin if node else str(self.recipe)


def _default(field: dataclasses.Field[Any]) -> Any:
    return (
        field.default if field.default_factory is dataclasses.MISSING else field.default_factory()
    )
