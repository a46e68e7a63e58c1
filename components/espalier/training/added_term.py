"""How distillation and sparsity join the one training loop."""

from typing import NamedTuple

from torch import Tensor, nn

from espalier.models.parts import HeadOutput
from espalier.training.device import Compute
from espalier.training.loss import Targets


class Seen(NamedTuple):
    images: Tensor
    head: HeadOutput  # the one-to-many one
    maps: list[Tensor]
    targets: Targets
    progress: Tensor  # from 0 to 1 over the run
    batch: int  # over all processes


class AddedTerm(nn.Module):
    """Maps what a step has `Seen` to a loss for each image, with static shapes and no waiting for the device.

    Its own parameters are trained too, and kept in snapshots.
    """

    layers: tuple[int, ...] = ()
    """Those of the detector whose maps it needs."""

    def prepare(self, compute: Compute, width: int, height: int) -> None:
        self.to(compute.device)
