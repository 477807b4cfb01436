"""Choosing the device and precision, and joining the other processes under torchrun."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta

import torch
from torch import distributed

from asr.runtime.parallel import available_cores
from asr.training.config import AcousticConfig
from lexicons.errors import ToneasrError

_PATIENCE = timedelta(hours=24)  # the others wait while the first process prepares features


@dataclass(frozen=True, slots=True)
class Place:
    device: torch.device
    dtype: torch.dtype
    rank: int = 0
    ranks: int = 1

    def loaders(self, wanted: int) -> int:
        """How many processes load batches. Below 0 chooses: on a CPU they would only compete."""
        if wanted >= 0 or self.device.type != "cuda":
            return max(wanted, 0)
        return min(6, available_cores() // torch.cuda.device_count())

    def wait(self) -> None:
        if self.ranks > 1:
            distributed.barrier()


@contextmanager
def placed(config: AcousticConfig) -> Iterator[Place]:
    if config.device == "cuda" and not torch.cuda.is_available():
        raise ToneasrError('device is "cuda", but this torch finds no GPU')
    device = torch.device("cpu")
    if config.device != "cpu" and torch.cuda.is_available():
        device = torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0)))
        torch.cuda.set_device(device)
        # Batches have few shapes, and cuDNN's own guess is slow for the front ends' gradients.
        torch.backends.cudnn.benchmark = True
        torch.backends.cuda.enable_cudnn_sdp(False)  # its attention plans anew for each shape
    dtype = _fastest(device) if config.precision == "auto" else getattr(torch, config.precision)
    if int(os.environ.get("WORLD_SIZE", 1)) == 1:
        yield Place(device, dtype)
        return
    distributed.init_process_group("nccl" if device.type == "cuda" else "gloo", timeout=_PATIENCE)
    try:
        yield Place(device, dtype, distributed.get_rank(), distributed.get_world_size())
    finally:
        distributed.destroy_process_group()


def _fastest(device: torch.device) -> torch.dtype:
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
        return torch.bfloat16 if native else torch.float16
    # Elsewhere bfloat16 is emulated, and far slower than float32.
    return torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32
