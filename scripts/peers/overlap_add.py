"""cuDNN's convolutions on real and imaginary parts, in whichever of two forms is faster."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

NAME = "cudnn"
CHANGE = "cuDNN's convolution, through PyTorch"
SHORT = 1 << 16

Launch = Callable[[], dict[str, Tensor]]


def seconds(launch: Launch) -> float:
    """Of a graph's replay, which is how the peer is timed."""
    launch()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        launch()
    times = []
    for _ in range(5):
        start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
        start.record()
        graph.replay()
        end.record()
        end.synchronize()
        times.append(1e-3 * start.elapsed_time(end))
    return float(min(times))


def prepare(inputs: dict[str, Tensor], parameters: dict[str, Any]) -> Launch:
    torch.backends.cudnn.benchmark = True
    torch.backends.cudnn.allow_tf32 = False  # It would miss the tolerance.
    y, hop, length = inputs["y"], parameters["hop"], parameters["length"]
    channels, taps = y.shape[1:3]
    delays = -(-taps // hop)

    # [a, c, e, b, part of z, part of x], then [a b part of z, c, part of x, e].
    real = torch.stack([torch.view_as_real(y), torch.view_as_real(1j * y)], dim=-2)
    weight = real.permute(0, 3, 4, 1, 5, 2).flatten(0, 2)
    transposed_weight = weight.flatten(1, 2).contiguous()
    by_phase = functional.pad(weight, (0, delays * hop - taps)).unflatten(3, (delays, hop))
    polyphase_weight = by_phase.permute(1, 4, 2, 0, 3).flatten(0, 2).flip(2).contiguous()

    def signals() -> Tensor:
        samples = torch.view_as_real(inputs["z"][:, :: parameters["z_step"]])
        return samples.permute(0, 2, 3, 1).flatten(0, 2)[None]

    def transposed() -> dict[str, Tensor]:
        x = functional.conv_transpose1d(signals(), transposed_weight, stride=hop)
        return {
            "x": torch.view_as_complex(x.reshape(channels, 2, length).transpose(1, 2).contiguous())
        }

    def polyphase() -> dict[str, Tensor]:
        x = functional.conv1d(signals(), polyphase_weight, padding=delays - 1)
        frames = x.reshape(channels, 2 * hop, -1).transpose(1, 2).contiguous()
        return {"x": torch.view_as_complex(frames.view(channels, -1, 2))[:, :length]}

    # The transposed form has too few channels to fill cuDNN's tiles, so it can only win on latency.
    return min(transposed, polyphase, key=seconds) if length <= SHORT else polyphase
