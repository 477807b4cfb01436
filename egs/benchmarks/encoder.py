"""A pretrained encoder in int8: its speed on one core, and its distance from float32 by layer.

With `--padded`, both hear a 30-second window: torch all of it, and int8 its stand-ins.
"""

import time

import numpy as np
import torch

from asr.audio import read_audio
from asr.features import FeatureConfig, extract
from asr.frames import FRAME_SECONDS
from asr.pretrained.config import WINDOW_FRAMES, EncoderConfig
from asr.pretrained.encoder import load_encoder
from asr.pretrained.runtime import OnnxEncoder
from egs.benchmarks.harness import clips, header, parser, row


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--encoder", default="openai/whisper-small")
    options.add_argument("--layers", type=int, nargs="+", default=[7, 10])
    options.add_argument("--padded", action="store_true")
    options.set_defaults(every=48)
    args = options.parse_args()
    torch.set_num_threads(1)
    config = EncoderConfig(args.encoder, args.layers, decoder=args.padded)
    graph, encoder = OnnxEncoder(config), load_encoder(config)
    features = FeatureConfig(encoder=config)
    inputs = [extract(read_audio(clip.audio), features).encoder_rows for clip in clips(args)]
    seconds = sum(map(len, inputs)) * FRAME_SECONDS

    def in_torch(rows: np.ndarray) -> np.ndarray:
        silence = (WINDOW_FRAMES - len(rows)) * args.padded
        window = np.pad(rows, ((0, silence), (0, 0)), constant_values=-100)
        return encoder(torch.from_numpy(window)[None])[0, : (len(rows) + 1) // 2].numpy()

    header("form", "times real time", *(f"error in layer {layer}" for layer in config.layers))
    exact = None
    for name, encode in {"torch float32": in_torch, "int8": graph}.items():
        began = time.process_time()
        states = np.vstack([encode(rows) for rows in inputs])
        speed = seconds / (time.process_time() - began)
        exact = states if exact is None else exact
        errors = np.hsplit(states - exact, len(config.layers))  # the states' own RMS is 1
        row(name, f"{speed:.1f}", *(f"{np.sqrt(np.mean(error**2)):.1%}" for error in errors))


if __name__ == "__main__":
    main()
