import numpy as np
import pytest

from asr.pretrained.config import ProofreaderConfig
from asr.pretrained.proofreader import Filling, Proofreader
from lexicons.errors import ModelError

torch = pytest.importorskip("torch")
hub = pytest.importorskip("transformers")

TOKENS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *"你好欢迎使用语音识别。"]


@pytest.fixture
def bert(tmp_path):
    torch.manual_seed(0)
    shape = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
    settings = hub.BertConfig(vocab_size=len(TOKENS), initializer_range=0.2, **shape)
    settings.intermediate_size = 64
    model = hub.BertForMaskedLM(settings).eval()
    model.save_pretrained(tmp_path / "bert")
    (tmp_path / "bert/vocab.txt").write_text("\n".join(TOKENS) + "\n", encoding="utf-8")
    return model, ProofreaderConfig(str(tmp_path / "bert"))


def filled_in_torch(model, before, tokens, after):
    total = 0.0
    for done, token in enumerate(tokens):
        text = ["[CLS]", *before, *tokens[:done], *["[MASK]"] * len(tokens[done:]), *after, "[SEP]"]
        numbers = torch.tensor([[TOKENS.index(one) if one in TOKENS else 1 for one in text]])
        log_probs = model(numbers).logits[0, text.index("[MASK]")].log_softmax(0)
        total += log_probs[TOKENS.index(token)].item()
    return total


def test_gaps_read_together_score_as_transformers_scores_each_alone(bert):
    (model, config), rng = bert, np.random.default_rng(0)
    letters = TOKENS[5:]
    fillings = [
        Filling(*(tuple(rng.choice(letters, rng.integers(most))) for most in (12, 4, 12)))
        for _ in range(30)
    ]
    fillings.append(Filling(("ok",), ("你",), ()))
    proofreader = Proofreader(config)
    exact = [filled_in_torch(model, *filling) for filling in fillings]
    assert proofreader.log_probs(fillings) == pytest.approx(exact, abs=0.25)
    assert proofreader.log_probs([]) == []
    assert proofreader.knows("你") and not proofreader.knows("ok")


def test_a_folder_that_is_no_proofreader_is_refused_by_name(bert, checkpoints, tmp_path):
    with pytest.raises(ModelError, match='is a "hubert" model, and a proofreader must be a "bert"'):
        Proofreader(ProofreaderConfig(str(checkpoints["hubert"][0])))
    (tmp_path / "bert/vocab.txt").unlink()
    with pytest.raises(ModelError, match=r"has no vocab\.txt"):
        Proofreader(bert[1])
