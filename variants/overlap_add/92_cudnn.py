"""cuDNN's convolutions on real and imaginary parts, in whichever of two forms is faster."""

from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn import functional

import ladder

problem = ladder.join("overlap_add")
SHORT = 1 << 16

Launch = Callable[[], Tensor]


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


@problem.variant(
    "torch",
    name="cudnn",
    change="cuDNN's convolution, through PyTorch",
    kind="peer",
    prepare=True,
    graph=True,
)
def prepare(y: Tensor, z: Tensor, hop: int, z_step: int, length: int) -> Launch:
    torch.backends.cudnn.benchmark = True
    torch.backends.cudnn.allow_tf32 = False  # It would miss the tolerance.
    channels, taps = y.shape[1:3]
    delays = -(-taps // hop)

    # [a, c, e, b, part of z, part of x], then [a b part of z, c, part of x, e].
    real = torch.stack([torch.view_as_real(y), torch.view_as_real(1j * y)], dim=-2)
    weight = real.permute(0, 3, 4, 1, 5, 2).flatten(0, 2)
    transposed_weight = weight.flatten(1, 2).contiguous()
    by_phase = functional.pad(weight, (0, delays * hop - taps)).unflatten(3, (delays, hop))
    polyphase_weight = by_phase.permute(1, 4, 2, 0, 3).flatten(0, 2).flip(2).contiguous()

    def signals() -> Tensor:
        samples = torch.view_as_real(z[:, ::z_step])
        return samples.permute(0, 2, 3, 1).flatten(0, 2)[None]

    def transposed() -> Tensor:
        x = functional.conv_transpose1d(signals(), transposed_weight, stride=hop)
        return torch.view_as_complex(x.reshape(channels, 2, length).transpose(1, 2).contiguous())

    def in_time_order(phases: Tensor) -> Tensor:
        frames = phases.reshape(channels, 2 * hop, -1).transpose(1, 2)
        return frames.reshape(channels, -1, 2)[:, :length].contiguous()

    # Cutting several channels to their length would otherwise take a second copy.
    torch.compiler.reset()
    is_cut = channels > 1 and length % hop != 0
    reorder = torch.compile(in_time_order, fullgraph=True, dynamic=False, disable=not is_cut)

    def polyphase() -> Tensor:
        x = functional.conv1d(signals(), polyphase_weight, padding=delays - 1)
        return torch.view_as_complex(reorder(x))

    # The transposed form has too few channels to fill cuDNN's tiles, so it can only win on latency.
    return min(transposed, polyphase, key=seconds) if length <= SHORT else polyphase


if __name__ == "__main__":
    ladder.main(problem)
