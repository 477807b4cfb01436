"""The peer: faster-whisper, int8, greedy. Prints one JSON line a file, like `toneasr decode`."""

import argparse
import json
from pathlib import Path

from faster_whisper import BatchedInferencePipeline, WhisperModel


def converted(size: str, cache: Path) -> Path:
    """The folder of OpenAI's Whisper `size` in CTranslate2's int8 format, made on first use."""
    folder = cache / f"whisper-{size}-int8"
    if not (folder / "model.bin").exists():
        from ctranslate2.converters import TransformersConverter

        files = ["tokenizer.json", "preprocessor_config.json"]
        converter = TransformersConverter(f"openai/whisper-{size}", copy_files=files)
        converter.convert(str(folder), quantization="int8", force=True)
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("size", choices=["tiny", "base", "small", "large-v3-turbo"])
    parser.add_argument("audio", nargs="*", type=Path)
    parser.add_argument("--cache", type=Path, required=True, help="folder for converted models")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--batched", action="store_true", help="its pipeline for long recordings")
    args = parser.parse_intermixed_args()
    folder = converted(args.size, args.cache)
    model = WhisperModel(str(folder), device="cpu", compute_type="int8", cpu_threads=args.threads)
    if args.batched:
        model = BatchedInferencePipeline(model)
    for path in args.audio:
        segments, _ = model.transcribe(
            str(path), language="zh", beam_size=1, temperature=0, without_timestamps=True
        )
        text = "".join(segment.text for segment in segments)
        print(json.dumps({"audio": str(path), "text": text}, ensure_ascii=False), flush=True)


if __name__ == "__main__":
    main()
