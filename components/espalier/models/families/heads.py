"""What the heads that replace the stock one have in common."""

import math

from torch import nn
from ultralytics.nn.modules import DFL


class OwnHead(nn.Module):
    """Takes the list of levels, and gives a `HeadOutput`."""

    reg_max = 16

    def __init__(self) -> None:
        super().__init__()
        self.dfl = DFL(self.reg_max)  # never run, but in every published count


def plain_output(inputs: int, outputs: int, bias: float) -> nn.Conv2d:
    layer = nn.Conv2d(inputs, outputs, 1)
    layer.get_parameter("bias").data.fill_(bias)
    return layer


def class_prior(classes: int, stride: float) -> float:
    """The logit that expects five objects in a 640 px image."""
    return math.log(5 / classes / (640 / stride) ** 2)
