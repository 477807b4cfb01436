"""The layers that the network is built from. Sequences are (batch, time, channels)."""

from torch import Tensor, nn
from torch.nn import functional

_HEAD_WIDTH = 32


class Subsampler(nn.Module):
    """Convolutions over time and frequency, from frames to steps."""

    def __init__(self, planes: int, bands: int, channels: int, width: int) -> None:
        super().__init__()
        self.convolutions = nn.Sequential(
            nn.Conv2d(planes, channels, 3, 2, 1),
            nn.ReLU(),
            nn.Conv2d(channels, 2 * channels, 3, 2, 1),
            nn.ReLU(),
        )
        self.project = nn.Linear(2 * channels * -(-bands // 4), width)

    def forward(self, planes: Tensor) -> Tensor:
        """From (batch, frames, bands, planes)."""
        maps = self.convolutions(planes.permute(0, 3, 1, 2))
        return self.project(maps.permute(0, 2, 3, 1).flatten(2))


class TrackFront(nn.Module):
    """From a few values a frame to steps, each seeing 0.3 s: a tone outlasts a spectral window."""

    def __init__(self, columns: int, width: int) -> None:
        super().__init__()
        self.convolutions = nn.Sequential(
            nn.Conv1d(columns, 64, 12, 4, 4), nn.ReLU(), nn.Conv1d(64, 64, 5, 1, 2), nn.ReLU()
        )
        self.project = nn.Linear(64, width)

    def forward(self, tracks: Tensor) -> Tensor:
        return self.project(self.convolutions(tracks.transpose(1, 2)).transpose(1, 2))


class FeedForward(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.widen, self.narrow = nn.Linear(width, 3 * width), nn.Linear(3 * width, width)

    def forward(self, states: Tensor, real: Tensor | None) -> Tensor:
        return self.narrow(functional.relu(self.widen(states)))


class Convolution(nn.Module):
    def __init__(self, width: int, kernel: int) -> None:
        super().__init__()
        self.gate, self.mix = nn.Linear(width, 2 * width), nn.Linear(width, width)
        # Two-dimensional, because those kernels take channels last without a copy.
        self.depthwise = nn.Conv2d(width, width, (1, kernel), 1, (0, kernel // 2), groups=width)

    def forward(self, states: Tensor, real: Tensor | None) -> Tensor:
        gated = functional.glu(self.gate(states))
        if real is not None:
            gated = gated * real[..., None]
        spread = self.depthwise(gated[:, None].permute(0, 3, 1, 2)).permute(0, 2, 3, 1)
        return self.mix(functional.silu(spread.flatten(1, 2)))


class Attention(nn.Module):
    """Convolutions supply position, so this has none and works at any length."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.heads = width // _HEAD_WIDTH
        self.split, self.merge = nn.Linear(width, 3 * width), nn.Linear(width, width)

    def forward(self, states: Tensor, real: Tensor | None) -> Tensor:
        parts = self.split(states).reshape(states.shape[0], -1, 3, self.heads, _HEAD_WIDTH)
        query, key, value = parts.permute(2, 0, 3, 1, 4).unbind()
        mask = None if real is None else real[:, None, None]
        attended = functional.scaled_dot_product_attention(query, key, value, mask)
        return self.merge(attended.transpose(1, 2).flatten(2))


class Stack(nn.Module):
    """Residual blocks of attention (in some), convolution and a feed-forward layer."""

    def __init__(
        self, width: int, blocks: int, kernel: int, attend_every: int, macaron: bool, dropout: float
    ) -> None:
        super().__init__()
        self.width = width
        self.layers = nn.ModuleList()
        for block in range(blocks):
            if macaron:
                self.layers.append(FeedForward(width))
            if block % attend_every == attend_every // 2:
                self.layers.append(Attention(width))
            self.layers.extend([Convolution(width, kernel), FeedForward(width)])
        self.dropout = nn.Dropout(dropout)

    def forward(self, states: Tensor, real: Tensor | None) -> tuple[Tensor, Tensor]:
        """The states halfway up and at the top. `real` is false in padding."""
        states = middle = states.float()
        for number, layer in enumerate(self.layers):
            if number == len(self.layers) // 2:
                middle = states
            states = states + self.dropout(layer(self._normalised(states), real))
        return self._normalised(middle), self._normalised(states)

    def _normalised(self, states: Tensor) -> Tensor:
        return functional.layer_norm(states, (self.width,))
