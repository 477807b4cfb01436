import shutil

import numpy as np
import pytest
from tokenizers import Tokenizer, decoders, models, pre_tokenizers

from asr.pretrained.config import EncoderConfig
from asr.pretrained.decoder import Decoder
from asr.pretrained.rows import encoder_rows
from asr.pretrained.runtime import OnnxEncoder
from lexicons.errors import ModelError

torch = pytest.importorskip("torch")

SPECIAL = ["endoftext", "startoftranscript", "zh", "transcribe", "notimestamps"]


@pytest.fixture
def whisper(checkpoints, tmp_path):
    """The tiny random Whisper, with a token for each byte."""
    folder = shutil.copytree(checkpoints["whisper"][0], tmp_path / "whisper")
    letters = sorted(pre_tokenizers.ByteLevel.alphabet())
    tokenizer = Tokenizer(models.BPE({letter: n for n, letter in enumerate(letters)}, []))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    tokenizer.add_special_tokens([f"<|{name}|>" for name in SPECIAL])
    tokenizer.save(str(folder / "tokenizer.json"))
    return EncoderConfig(str(folder), (2,), decoder=True)


def test_a_clip_alone_is_heard_as_transformers_hears_it_padded_to_30_seconds(whisper, sound):
    from transformers import WhisperForConditionalGeneration

    rows = encoder_rows(sound(32000), whisper)
    decoder = Decoder(whisper, "zh")
    hearing = decoder.listen(OnnxEncoder(whisper).encode(rows)[1])
    texts = [decoder.tokens(text)[:-1] for text in ("你好", "你们", "<|zh|> OK" * 9)]
    assert decoder.text(texts[2]) == "<|zh|> OK" * 9
    hearing.read([texts[0][:2]])
    hearing.read(texts)  # as a tree, in two runs, after what was read before

    model = WhisperForConditionalGeneration.from_pretrained(whisper.name)
    bels = torch.from_numpy(np.pad(rows, ((0, 2800), (0, 0)), constant_values=-99)).T / np.log(10)
    features = (bels.clamp(min=bels.max() - 8)[None] + 4) / 4
    for tokens in texts:
        given = torch.tensor([decoder.opening + tokens])
        theirs = model(features, decoder_input_ids=given).logits[0, -1].log_softmax(0)
        ours = hearing.after(tokens)
        exact = theirs[: len(ours)].numpy(force=True)
        assert np.abs(ours - exact).mean() < 0.2 * exact.std()

    with pytest.raises(ModelError, match='lacks the language "xx"'):
        Decoder(whisper, "xx")


def test_only_whisper_has_a_decoder(checkpoints):
    with pytest.raises(ModelError, match="only Whisper has one"):
        OnnxEncoder(EncoderConfig(str(checkpoints["hubert"][0]), (1,), decoder=True))
