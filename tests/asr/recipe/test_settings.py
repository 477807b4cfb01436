from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from asr.recipe import load_recipe
from asr.training.config import AugmentConfig
from lexicons.errors import ToneasrError

EGS = Path(__file__).parents[3] / "egs"


@pytest.fixture
def load(tmp_path):
    def loaded(text, *overrides, data=None):
        (tmp_path / "r.toml").write_text(text, encoding="utf-8")
        return load_recipe(tmp_path / "r.toml", overrides, data)

    return loaded


@pytest.mark.parametrize(
    "path", [p for p in sorted(EGS.glob("*/*.toml")) if p.name != "pyproject.toml"], ids=str
)
def test_every_recipe_in_egs_loads_and_names_a_corpus(path):
    assert load_recipe(path, data=Path("/data")).corpus.sources


def test_a_recipe_extends_another_table_by_table_and_paths_follow_their_own_file(load, tmp_path):
    (tmp_path / "base").mkdir()
    base = "corpus.sources = ['a.tsv']\n[acoustic]\nsteps = 5\nseed = 1\naugment.noise = 0"
    (tmp_path / "base/b.toml").write_text(base)
    recipe = load("\ufeffextends = 'base/b.toml'\r\ntext.sources = 't.txt'\r\nacoustic.steps = 1e3")
    assert (recipe.acoustic.steps, recipe.acoustic.seed) == (1000, 1)
    assert recipe.acoustic.augment == AugmentConfig(noise=0)
    assert recipe.corpus.sources[0].path == tmp_path / "base/a.tsv"
    assert recipe.text.sources[0].path == tmp_path / "t.txt"


def test_overrides_take_toml_or_bare_text_and_reach_into_lists(load):
    recipe = load(
        "corpus.sources = [{path = '{data}/x'}]",
        "acoustic.units=toneless",
        "acoustic.features.encoder = {name = 'a/b', layers = [1, 2]}",
        "corpus.sources.0.heldout=0.1",
        "corpus.lexicons=names.tsv",
        data=Path("/d"),
    )
    assert (recipe.acoustic.units, recipe.acoustic.features.encoder.layers) == ("toneless", (1, 2))
    assert (recipe.corpus.sources[0].path, recipe.corpus.sources[0].heldout) == (Path("/d/x"), 0.1)
    assert recipe.corpus.lexicons == (Path.cwd() / "names.tsv",)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("acoustic.step = 5", 'unknown key "acoustic.step": did you mean "steps"'),
        ("zzz = 1", 'unknown key "zzz": choose from name, language'),
        ("acoustic.steps = '5'", "acoustic.steps must be a whole number, not '5'"),
        ("acoustic.steps = true", "must be a whole number"),
        ("acoustic.dropout = nan", "must be a number"),
        ("acoustic.preset = 'huge'", 'acoustic: unknown preset "huge"'),
        ("acoustic.encoder_change = [0.5]", "two shares from 0 to 1"),
        ("proofreader.name = 'bert'", "a proofreader needs"),
        ("acoustic = 3", "acoustic must be a table"),
        ("corpus.sources = [{name = 'x'}]", 'corpus.sources.0: "path" is missing'),
        ("corpus.sources = [{path = 'x', split = 'all'}]", "must be '', 'train', 'dev' or 'test'"),
        ("corpus.sources = ['{data}']", "--data"),
        ("corpus.dev = 5", "share from 0 to 0.3"),
        ("extends = 'r.toml'", "extends itself"),
        ("language = 'ZH'", 'unknown language "ZH"'),
        ("name = ", "not TOML"),
        (r'corpus.sources = ["C:\data"]', "single quotes"),
        (r'corpus.sources = ["C:\new\train.tsv"]', "single quotes"),
    ],
)
def test_a_fault_is_named_with_its_file_and_key(load, text, message):
    with pytest.raises(ToneasrError, match=rf"r\.toml: .*{message}"):
        load(text)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(["corpus", "sources", "0", "9", "path", "acoustic", "steps", ""])),
    st.sampled_from(["1", "-1", "x", "", "[]", "[[1]]", "{}", "{a=1}", "1979-05-27", "~nobody0"]),
)
def test_any_override_gives_a_recipe_or_a_message(keys, value):
    try:
        recipe = load_recipe(EGS / "toy/toy.toml", [f"{'.'.join(keys)}={value}"], Path("/data"))
    except ToneasrError as error:
        assert "--set" in str(error) or "toy.toml" in str(error)
    else:
        assert recipe.acoustic.steps > 0
