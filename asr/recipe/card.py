"""The model card: what a model is, how it scored and whose data made it."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from asr.corpora import SPLITS, load_split
from asr.corpora.config import Source
from asr.recipe.config import Recipe, TextSource
from asr.recipe.language import adapted_from
from asr.recipe.workspace import Workspace
from asr.scoring.report import TITLES
from lexicons.support.atomic import write_text


def write_card(recipe: Recipe, work: Workspace) -> None:
    """`README.md`, with the front matter that Hugging Face reads."""
    facts = {"language": recipe.language, "license": recipe.card.licence}
    facts |= {"library_name": "toneasr", "pipeline_tag": "automatic-speech-recognition"}
    front = [f"{key}: {json.dumps(value)}" for key, value in facts.items() if value]
    acoustic = recipe.acoustic
    sources: list[Source | TextSource] = [*recipe.corpus.sources]
    sources += () if recipe.shares else recipe.text.sources
    credits = [f"- {s.credit or f'{s.path.name}: no credit was given'}" for s in sources]
    credits += [f"- {credit}" for credit in recipe.card.credits]
    for verb, model in (("Fine-tuned", acoustic.init), ("Distilled", acoustic.teacher)):
        if model:
            credits.append(f"- {verb} from {_name(model, recipe)}, whose credits apply too")
    if recipe.proofreader:
        credits.append(
            f"- Proofreading: {Path(recipe.proofreader.name).name}, under its own licence"
        )
    if adapted_from(recipe):
        credits.append(
            f"- The lexicon and language model are those of {_name(acoustic.init, recipe)}, adapted"
        )
    if recipe.shares:
        credits.append(f"- The lexicon and language model of {recipe.shares}: see its card")
    start = f"Preset `{acoustic.preset}` with `{acoustic.units}` units"
    if acoustic.init:
        start = f"The network of {_name(acoustic.init, recipe)}"
    blocks = [
        "\n".join(["---", *front, "---"]),
        f"# {recipe.name}",
        recipe.card.description.strip(),
        "A toneasr model. Give its folder, bundled name or Hugging Face repo id as `--model`:",
        f"    toneasr decode talk.wav --model {recipe.name}",
        "## Scores",
        "\n".join(_scores(work)),
        recipe.card.notes.strip(),
        "## Training",
        f"{start}, trained for {acoustic.steps:,} steps "
        f"of {acoustic.batch_seconds:g} seconds. The tone classifier was fitted on heldout, and "
        "the search's weights were tuned on dev. Tone labels come from the text, by rule.",
        "\n".join(_speech(work)),
        "## Credits",
        "\n".join(dict.fromkeys(credits)),
    ]
    write_text(work.model / "README.md", "\n\n".join(filter(None, blocks)) + "\n")


def _name(model: str, recipe: Recipe) -> str:
    """Without the folders above it, which are the trainer's own affair."""
    path = Path(model)
    name = (path.parent.name if path.name == "model" else path.name) or model
    return f"an earlier {name}" if name == recipe.name else name


def _scores(work: Workspace) -> Iterator[str]:
    scores = json.loads((work.score / "scores.json").read_text(encoding="utf-8"))
    yield f"| test split, {scores['utterances']:,} clips | % | 95% interval |\n|---|---|---|"
    for name in filter(scores.__contains__, TITLES):
        low, high = scores[name]["interval"]
        yield f"| {TITLES[name]} | {scores[name]['percent']:.1f} | {low:.1f} to {high:.1f} |"


def _speech(work: Workspace) -> Iterator[str]:
    yield "| source | split | clips | hours | speakers |\n|---|---|---|---|---|"
    for split in SPLITS:
        seconds: dict[str, float] = defaultdict(float)
        speakers: dict[str, Counter[str]] = defaultdict(Counter)
        for utterance in load_split(work.corpus, split):
            seconds[utterance.source] += utterance.duration
            speakers[utterance.source][utterance.speaker] += 1
        for source, clips in speakers.items():
            name, hours = source.replace("|", "\\|"), seconds[source] / 3600
            yield f"| {name} | {split} | {clips.total():,} | {hours:.2f} | {len(clips):,} |"
