"""The same stencil under `torch.compile`: byte labels, a table of pairs, one kernel a step."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import pad

import ladder

problem = ladder.join("bioheat")

OPTIONS = {"coordinate_descent_tuning": True, "assert_indirect_indexing": False}
# Masked loads compile to the faster code for a small body, clamped indices for a large one.
MASK_BELOW = 1 << 20


class Body:
    """The fixed inputs. One more tissue, which conducts nothing, stands for the outside."""

    def __init__(self, labels: Tensor, tissues: Tensor, parameters: dict[str, Any]) -> None:
        _, density, specific_heat, conductivity, perfusion, fixed = tissues.T
        k = pad(conductivity, (0, 1))
        self.faces = (2 * k * k[:, None] / (k + k[:, None])).nan_to_num(0).flatten().float()
        self.count = len(k)
        gain = parameters["dt"] / (density * specific_heat)
        self.gain = torch.where(fixed == 0, gain, 0).float()
        self.cooling = (perfusion / 6e7 * density * 1050 * 3617).float()
        self.weights = [1e6 / step**2 for step in reversed(parameters["spacing"])]
        self.labels = labels
        self.masked = labels.numel() < MASK_BELOW and len(tissues) < 256
        if self.masked:
            self.rimmed = pad(labels, (1,) * 6, value=len(tissues))

    def neighbours(self, rise: Tensor, axis: int, offset: int) -> tuple[Tensor, Tensor]:
        """The rise and the label of each voxel's neighbour."""
        length = rise.shape[axis]
        if not self.masked:
            index = (torch.arange(length, device=rise.device) + offset).clamp(0, length - 1)
            return rise.index_select(axis, index), self.labels.index_select(axis, index)
        labels = self.rimmed
        for dim in range(3):
            labels = labels.narrow(dim, 1 + (offset if dim == axis else 0), rise.shape[dim])
        return pad(rise, (0, 0) * (2 - axis) + (-offset, offset)), labels

    def step(self, rise: Tensor, heat: Tensor) -> Tensor:
        own = self.labels.int()
        power = heat - self.cooling[own] * rise
        for axis in range(3):
            flows = []
            for offset in (-1, 1):
                other, label = self.neighbours(rise, axis, offset)
                flows.append(self.faces[own * self.count + label] * (other - rise))
            power = power + self.weights[axis] * (flows[0] + flows[1])
        return rise + self.gain[own] * power

    def step_and_track(self, rise: Tensor, heat: Tensor, peak: Tensor) -> tuple[Tensor, Tensor]:
        """A maximum for each voxel beats a reduction for each step, and serves two steps."""
        advanced = self.step(rise, heat)
        return advanced, torch.maximum(peak, torch.maximum(rise, advanced))


@problem.variant(
    "torch",
    name="torch",
    change="the stencil under torch.compile, byte labels",
    kind="peer",
    prepare=True,
    graph=True,
)
def prepare(
    labels: Tensor, tissues: Tensor, parameters: dict[str, Any]
) -> Callable[..., tuple[Tensor, Tensor]]:
    torch.compiler.reset()  # Each shape gets code of its own.
    body = Body(labels, tissues, parameters)
    step, step_and_track = (
        torch.compile(function, fullgraph=True, dynamic=False, options=OPTIONS)
        for function in (body.step, body.step_and_track)
    )
    blood = parameters["blood"]

    def launch(temperature: Tensor, source: Tensor, sink: Tensor) -> tuple[Tensor, Tensor]:
        rise, heat = temperature - blood, source - sink
        peak = rise
        for left in range(parameters["steps"], 0, -1):
            if left % 2 == 0:
                rise = step(rise, heat)
            else:
                rise, peak = step_and_track(rise, heat, peak)
        return rise + blood, peak.amax() + blood

    return launch


if __name__ == "__main__":
    ladder.main(problem)
