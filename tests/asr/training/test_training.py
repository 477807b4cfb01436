import os
import pickle
import shutil
import signal
import subprocess
import sys
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import numpy as np
import onnx
import pytest
import torch

from asr.corpora import load_split
from asr.features import FeatureConfig
from asr.model.folder import ModelFolder
from asr.model.network import OUTPUTS, AcousticModel, network_inputs
from asr.pretrained.config import EncoderConfig
from asr.pretrained.encoder import load_encoder
from asr.training.config import PRESETS, AugmentConfig
from asr.training.data.store import FeatureStore
from asr.training.data.tables import Table
from asr.training.devices import Place, placed
from asr.training.fusion import FUSIONS
from asr.training.network import Design, Network, dct
from asr.training.network.export import load_network
from asr.training.pipeline import AcousticRun, train_acoustic
from lexicons.errors import ToneasrError

cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")

# Trains with pickled arguments and no export, which is slow. It kills itself halfway through the
# save that argv[2] counts to.
SCRIPT = """
import os, pickle, signal, sys, torch
from asr.training.pipeline import AcousticRun, train_acoustic
AcousticRun.export = lambda run, folder: None
save, saves = torch.save, []
def dying(state, path):
    save(state, path)
    saves.append(path)
    if len(saves) == int(sys.argv[2]):
        os.truncate(path, 1000)
        os.kill(os.getpid(), signal.SIGKILL)
torch.save = dying
if __name__ == "__main__":
    train_acoustic(*pickle.load(open(sys.argv[1], "rb")))
"""


def in_subprocess(folder, arguments, launcher=(), die_at=0, prelude=""):
    (folder / "train.py").write_text(prelude + SCRIPT)
    (folder / "arguments").write_bytes(pickle.dumps(arguments))
    command = [sys.executable, *launcher, folder / "train.py", folder / "arguments", str(die_at)]
    path = os.pathsep.join([str(Path(__file__).parents[3]), os.environ.get("PYTHONPATH", "")])
    return subprocess.run(command, env=os.environ | {"PYTHONPATH": path}).returncode


def checkpoints_of(corpus, work, config):
    with placed(config) as place:
        return AcousticRun(corpus, work, config, place).checkpoints()


def train_only(corpus, work, config):
    with placed(config) as place:
        run = AcousticRun(corpus, work, config, place)
        run.trainer().run(run.batches("train"), None, run.checkpoints())
    return run


def taken_weights(checkpoints):
    """The final weights, leaving the next run to start afresh."""
    weights = checkpoints.latest()["weights"]
    for path in checkpoints.folder.iterdir():
        path.unlink()
    return weights


def right_share(corpus, work, folder):
    """Of dev clips, by the likeliest unit at each step."""
    model, store = ModelFolder.open(folder), FeatureStore(work, "dev")
    acoustic, units, right = AcousticModel(folder, store.config), model.units(), []
    for number, utterance in enumerate(load_split(corpus, "dev")):
        best = acoustic(store.features(number)).log_probs.argmax(1)
        wanted = [u for s in utterance.syllables for u in units.spell(s.phones, s.contour)]
        right.append([unit for unit, _ in groupby(best) if unit] == wanted)
    return np.mean(right)


@pytest.fixture(scope="module")
def trained(corpus, work, plain, tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    train_acoustic(corpus, work, folder, plain)
    return folder


def test_training_learns_unseen_voices_and_logs_to_tensorboard(corpus, work, plain, trained):
    assert right_share(corpus, work, trained) >= 0.75
    assert list(checkpoints_of(corpus, work, plain).folder.glob("events.out.tfevents.*"))


def test_the_int8_graph_equals_torch(corpus, work, plain, trained):
    run = train_only(corpus, work, plain)
    features = run.stores["dev"].features(1)
    given = {name: torch.tensor(values)[None] for name, values in network_inputs(features).items()}
    with torch.no_grad():
        exact = run.network.cpu().eval()(given["mfcc"] @ dct(80), given["pitch"])
    acoustics = AcousticModel(trained, plain.features)(features)
    for name in OUTPUTS:
        got = getattr(acoustics, name)
        wanted = getattr(exact, name)[0, : len(got)].numpy()
        assert np.linalg.norm(got - wanted) < 0.03 * np.linalg.norm(wanted), name


def test_fine_tuning_starts_from_the_models_weights(corpus, work, plain, trained):
    config = replace(plain, init=str(trained), preset="medium", steps=2, learning_rate=1e-4)
    tuned = train_only(corpus, work, config).network.cpu().state_dict()
    for name, weights in train_only(corpus, work, plain).network.cpu().state_dict().items():
        assert (tuned[name] - weights).norm() < 0.05 * weights.norm(), name


def test_a_retrained_init_at_the_same_path_starts_anew(corpus, work, plain, trained, tmp_path):
    config = replace(plain, init=str(shutil.copytree(trained, tmp_path / "init")))
    before = checkpoints_of(corpus, work, config).folder
    graph = onnx.load(path := tmp_path / "init/acoustic.onnx")
    bias = next(w for w in graph.graph.initializer if w.name == "network.units.bias")
    bias.raw_data = bytes(len(bias.raw_data))
    onnx.save(graph, path)
    assert checkpoints_of(corpus, work, config).folder != before


def test_a_student_learns_its_teachers_states(corpus, work, plain, trained):
    config = replace(plain, teacher=str(trained), seed=1, steps=30)
    with placed(config) as place:
        run = AcousticRun(corpus, work, config, place)
        trainer, batches = run.trainer(), run.batches("train")
        errors = [
            float(trainer.step(n, torch.utils.data.default_convert(batches[n]))["teacher"])
            for n in range(config.steps)
        ]
    assert np.mean(errors[-3:]) < 0.7 * errors[0]


def test_a_run_killed_as_it_saves_resumes_to_the_same_weights(corpus, work, plain, tmp_path):
    config = replace(
        plain, augment=AugmentConfig(), dropout=0.1, steps=9, checkpoint_steps=3, device="cpu"
    )
    arguments, checkpoints = (corpus, work, tmp_path, config), checkpoints_of(corpus, work, config)
    train_only(corpus, work, config)
    unbroken = taken_weights(checkpoints)
    assert in_subprocess(tmp_path, arguments, die_at=2) == -signal.SIGKILL
    assert checkpoints.latest()["step"] == 3
    train_only(corpus, work, config)
    assert all(torch.equal(unbroken[n], w) for n, w in taken_weights(checkpoints).items())


def test_two_processes_train_as_one_does(corpus, work, plain, tmp_path):
    config = replace(plain, steps=4, batch_seconds=25, device="cpu", precision="float32")
    arguments, checkpoints = (corpus, work, tmp_path, config), checkpoints_of(corpus, work, config)
    train_only(corpus, work, config)
    alone = taken_weights(checkpoints)
    torchrun = ["-m", "torch.distributed.run", "--standalone", "--local-addr=127.0.0.1"]
    assert in_subprocess(tmp_path, arguments, [*torchrun, "--nproc-per-node=2"]) == 0
    for name, weights in taken_weights(checkpoints).items():
        assert (weights - alone[name]).abs().mean() < 2e-5, name


def test_a_newer_checkpoint_is_refused_by_name(corpus, work, plain):
    checkpoints = checkpoints_of(corpus, work, replace(plain, seed=9))
    checkpoints.save({"format": 99, "step": 1, "weights": {}}, False)
    with pytest.raises(ToneasrError, match="latest.pt.*newer"):
        checkpoints.latest()


@pytest.fixture(scope="module")
def whisper(plain, tmp_path_factory):
    """A config with a tiny pretrained encoder, and a work folder for its features."""
    from transformers import WhisperConfig, WhisperModel

    folder = tmp_path_factory.mktemp("whisper")
    heads = {"encoder_attention_heads": 2, "decoder_attention_heads": 2}
    sizes = {"d_model": 32, "encoder_ffn_dim": 32, "decoder_ffn_dim": 8, "decoder_layers": 1}
    WhisperModel(WhisperConfig(**heads, **sizes)).save_pretrained(folder / "hub")
    features = FeatureConfig(encoder=EncoderConfig(str(folder / "hub"), (1, 2)))
    return replace(plain, features=features, steps=3, augment=AugmentConfig()), folder / "work"


def stored_encoder(run, folder, monkeypatch):
    monkeypatch.setattr("asr.training.pipeline.export_network", lambda *_: None)
    run.export(folder)
    return Path(ModelFolder.open(folder).info.features.encoder.name)


@pytest.mark.parametrize("mode", ["frozen", "cached"])
def test_an_untuned_encoder_is_heard_but_not_stored(corpus, whisper, tmp_path, monkeypatch, mode):
    config, work = whisper
    run = train_only(corpus, work, replace(config, encoder_mode=mode, precision="bfloat16"))
    start = AcousticRun(corpus, work, run.config, Place(torch.device("cpu"), torch.float32))
    assert not torch.allclose(run.network.encoded.weight.cpu(), start.network.encoded.weight)
    assert stored_encoder(run, tmp_path, monkeypatch) == Path(config.features.encoder.name)


def test_a_tuned_model_runs_and_serves_as_init_and_teacher(corpus, whisper, tmp_path, monkeypatch):
    (config, work), model = whisper, tmp_path / "model"
    monkeypatch.setattr("asr.pretrained.layout._STRIDE", 1)  # torch's encoder skips no pause
    train_acoustic(corpus, work, model, replace(config, encoder_mode="tuned"))
    stored = ModelFolder.open(model).info.features
    assert Path(stored.encoder.name).is_relative_to(model)
    clip, acoustic = FeatureStore(work, "dev").features(0), AcousticModel(model, stored)
    other = replace(clip, encoder_rows=clip.encoder_rows[::-1])
    assert not np.allclose(acoustic(clip).states, acoustic(other).states, atol=1e-3)

    run = train_only(corpus, work, replace(config, init=str(model), teacher=str(model)))
    taught, states = (
        Table(work / "teacher/states"),
        acoustic(run.stores["train"].features(5)).states,
    )
    assert np.linalg.norm(taught.read(5) - states) < 0.1 * np.linalg.norm(states)
    kept = stored_encoder(run, tmp_path / "next", monkeypatch)
    assert kept.is_relative_to(tmp_path / "next")
    assert (kept / "encoder.onnx").read_bytes() == (model / "encoder/encoder.onnx").read_bytes()


def test_a_share_of_the_encoders_change_is_exported(corpus, whisper, tmp_path, monkeypatch):
    config, work = whisper
    config = replace(config, encoder_mode="tuned", encoder_change=(0.0, 0.5))
    run, start = train_only(corpus, work, config), load_encoder(config.features.encoder)
    change = run.trainer().objective.pretrained.blocks[0].fc1.bias.cpu() - start.blocks[0].fc1.bias
    stored = load_encoder(EncoderConfig(str(stored_encoder(run, tmp_path, monkeypatch)), (1, 2)))
    assert change.norm() > 0
    assert torch.allclose(stored.blocks[0].fc1.bias, start.blocks[0].fc1.bias + change / 4)
    whole = replace(config, encoder_change=(1.0, 1.0))
    assert checkpoints_of(corpus, work, whole).folder == run.checkpoints().folder


@pytest.mark.parametrize("fusion", FUSIONS.built_in)
def test_only_fusions_with_a_pitch_stream_hear_it(fusion):
    network = Network(Design(PRESETS["tiny"], fusion, 80, 5), ["<blank>", "m", "a:1"])
    mels, pitch = torch.randn(1, 40, 80), torch.rand(1, 40, 5)
    same = torch.equal(network(mels, pitch).states, network(mels, 2 * pitch).states)
    assert same == (fusion == "spectral")


@pytest.mark.parametrize("preset", PRESETS)
def test_padding_changes_nothing_in_any_preset(preset):
    network = Network(Design(PRESETS[preset], "two-stream", 80, 5), ["<blank>", "m"]).eval()
    mels, pitch = torch.randn(1, 96, 80), torch.zeros(1, 96, 5)
    changed = torch.cat([mels[:, :64], torch.randn(1, 32, 80)], dim=1)
    real = torch.arange(96)[None] < 64
    one, other = (network(given, pitch, real=real).states[:, :16] for given in (mels, changed))
    assert torch.allclose(one, other, atol=1e-4)


def test_the_prosody_branch_does_not_see_a_smooth_envelope(trained):
    network = load_network(ModelFolder.open(trained))
    envelope = 2 * torch.cos(torch.arange(80) * torch.pi / 20)
    harmonics = 2 * torch.cos(torch.arange(80) * torch.pi / 3)
    assert (envelope @ network.harmonics).norm() < 0.2 * (harmonics @ network.harmonics).norm()


@cuda
@pytest.mark.parametrize("precision", ["bfloat16", "float16"])
def test_mixed_precision_on_a_gpu_learns_too(corpus, work, plain, tmp_path, precision):
    config = replace(plain, device="cuda", precision=precision, seed=len(precision), workers=2)
    train_acoustic(corpus, work, tmp_path, config)
    assert right_share(corpus, work, tmp_path) >= 0.75


def test_training_from_full_caches_needs_only_torch_and_numpy(corpus, work, plain, tmp_path):
    checkpoints = checkpoints_of(corpus, work, config := replace(plain, steps=2))
    absent = "numba scipy soundfile soxr kaldi_native_fbank pyworld onnx onnxruntime opencc cn2an"
    prelude = f"import sys; sys.modules |= dict.fromkeys('{absent} tensorboard rich'.split())"
    assert in_subprocess(tmp_path, (corpus, work, tmp_path, config), prelude=prelude) == 0
    assert checkpoints.latest()["step"] == 2
