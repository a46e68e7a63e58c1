"""The steps that may follow a detector's first training."""

from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeFloat, PositiveFloat, model_validator

from espalier.models.designs import Design
from espalier.section import Section, Share

Length = Annotated[float, Field(gt=0, le=100)]


class CompressSettings(Section):
    length: Length | None = None
    """Each distillation, sparsity and recovery phase, as a multiple of the first training. If unset: the recipe's."""
    control: bool = False
    """Beside each distillation, train the same student for the same steps without a teacher."""


class Int8Settings(Section):
    enabled: bool = True
    """Try each network in INT8 too. It can win only where it measures faster."""
    max_loss: Share = 0.01
    """Layers go back to float until it loses no more mAP50-95 than this on val."""
    photos: int = Field(default=64, ge=1, le=10_000)
    """Training photos to calibrate on."""


class Phase(Section):
    length: Length = 1
    """As a multiple of the first training."""
    mosaic_until: Share | None = None
    """Replaces `train.mosaic_until` for this phase."""


class Distillation(Phase):
    teacher: Design | None = None
    """A detector, trained first. If unset: the student at scale `s`, and for `apple` deformable."""
    teacher_checkpoint: str | None = None
    """A checkpoint's folder, to use instead of training a teacher."""
    bckd: NonNegativeFloat = 0
    """The weight of BCKD, on scores and decoded boxes."""
    l1: NonNegativeFloat = 0
    """The weight of the raw outputs' absolute difference."""
    l2: NonNegativeFloat = 0
    """The weight of the raw outputs' squared difference."""
    cwd: NonNegativeFloat = 0
    """The weight of channel-wise distillation, on feature maps."""
    mimic: NonNegativeFloat = 0
    """The weight of the feature maps' squared difference."""
    layers: Annotated[tuple[int, ...], Field(min_length=1)] | None = None
    """The layers whose maps are compared, in both detectors. If unset: each one's head's inputs."""
    temperature: PositiveFloat = 1
    """CWD's."""
    bckd_anchors: Literal["positive", "all"] = "positive"
    """`positive` anchors with CIoU, or `all` with GIoU."""
    bckd_gains: tuple[NonNegativeFloat, NonNegativeFloat] = (1, 7.5)
    """Of BCKD's class and box parts."""

    @model_validator(mode="after")
    def _teaches(self) -> Self:
        if not (self.bckd or self.l1 or self.l2 or self.cwd or self.mimic):
            raise ValueError("no loss has a weight; give one to bckd, l1, l2, cwd or mimic")
        return self


class Sparsity(Phase):
    strength: NonNegativeFloat = 0.02
    """Of the group lasso on the BatchNorms' scales, at first."""
    final_share: Share = 0.08
    """It falls linearly to this share of that."""


class Pruning(Section):
    speedup: Annotated[float, Field(gt=1)] = 2
    """Cut until the FLOPs are this many times fewer."""
    latency_ms: PositiveFloat | None = None
    """Or cut until the exported network runs in this time on the machine that prunes."""
    multiple: Literal[1, 2, 4, 8, 16, 32] = 8
    """Channels are kept in multiples of this."""
    sparsity: Sparsity = Sparsity()
    recovery: Phase = Phase()
