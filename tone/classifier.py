"""A model's tone classifiers, and `tones.json`, where a linguist can read their weights."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from lexicons.errors import ModelError
from lexicons.language import Language
from lexicons.support.atomic import write_text
from tone.evidence import CONTEXT, MEASURED
from tone.features import MEASURES, context_names
from tone.maxent import MaxEnt

FORMAT = 1
FILE = "tones.json"

HEARD = "heard"  # label-free
CONTEXTUAL = "contextual"  # rescores
PLAIN = "plain"  # rescores with the 35 features alone
PRIOR = "prior"  # context alone: what the last two would say without the audio


@dataclass(frozen=True, slots=True)
class ToneModel:
    heads: Mapping[str, MaxEnt]  # their classes are the language's contours

    def save(self, folder: Path, language: Language) -> None:
        """A feature is one line: its standard deviation, then a weight per deviation a contour."""
        heads = {name: _head_to_json(head, language) for name, head in self.heads.items()}
        fields = {"format": FORMAT, "contours": list(language.contours), "heads": heads}
        text = json.dumps(fields, ensure_ascii=False, indent=1)
        text = re.sub(r"\[[^][{}]*\]", lambda row: json.dumps(json.loads(row[0])), text)
        write_text(folder / FILE, text + "\n")

    @classmethod
    def load(cls, folder: Path, language: Language) -> "ToneModel":
        fields = json.loads((folder / FILE).read_text(encoding="utf-8-sig"))
        if fields["format"] > FORMAT:
            raise ModelError(
                f"{folder / FILE}: it is in format {fields['format']}, and this toneasr reads "
                f"format {FORMAT}. Upgrade toneasr"
            )
        if fields["contours"] != list(language.contours):
            raise ModelError(f"{folder / FILE}: its tones aren't those of {language.code}")
        heads = fields["heads"]
        return cls({name: _head_from_json(heads[name], language) for name in (HEARD, *heads)})


def feature_names(group: str, size: int, language: Language) -> list[str]:
    if group == MEASURED:
        return list(MEASURES)
    if group == CONTEXT:
        return context_names(list(language.contours), language.roles)
    return [str(number) for number in range(size)]


def _head_to_json(head: MaxEnt, language: Language) -> dict[str, Any]:
    def rounded(values: Any) -> list[float]:
        return [float(f"{value:.4g}") for value in values]

    groups = {}
    for group, weights in head.weights.items():
        scales = head.scales[group][:, None]
        rows = map(rounded, np.hstack([scales, weights * scales]))
        groups[group] = dict(zip(feature_names(group, len(weights), language), rows, strict=True))
    return {"bias": rounded(head.bias), "groups": groups}


def _head_from_json(fields: Mapping[str, Any], language: Language) -> MaxEnt:
    classes = len(language.contours)
    bias = np.array(fields["bias"], np.float32).reshape(classes)
    weights, scales = {}, {}
    for group, named in fields["groups"].items():
        rows = [named[name] for name in feature_names(group, len(named), language)]
        table = np.array(rows, np.float32).reshape(len(rows), 1 + classes)
        if not (np.isfinite(table).all() and np.isfinite(bias).all() and (table[:, 0] > 0).all()):
            raise ValueError(f'a number in "{group}" is out of range')
        weights[group], scales[group] = table[:, 1:] / table[:, :1], table[:, 0]
    return MaxEnt(weights, scales, bias)
