"""Distillation losses. The student's argument is first, and no gradient is wanted for the teacher's.

Shapes: B images, C classes or channels, A anchors.
"""

import torch.nn.functional as F
from torch import Tensor

from espalier.models.parts import HeadOutput

_BOX_GAIN, _CLASS_GAIN = 1.5, 0.5


def channel_wise(student: Tensor, teacher: Tensor, temperature: float) -> Tensor:
    """CWD (Shu et al., 2021): each channel of a B, C, H, W map is a distribution over its positions."""
    ours, theirs = ((maps.flatten(2) / temperature).log_softmax(2) for maps in (student, teacher))
    return temperature**2 * (theirs.exp() * (theirs - ours)).sum(2).mean()


def bckd(student_logits: Tensor, teacher_logits: Tensor, overlap: Tensor) -> tuple[Tensor, Tensor]:
    """BCKD (Yang et al., 2023) for each anchor: its class part and its box part. `overlap` is B, A."""
    wanted = teacher_logits.sigmoid()
    gap = (wanted - student_logits.sigmoid()).abs()
    classes = (gap * F.binary_cross_entropy_with_logits(student_logits, wanted, reduction="none")).sum(1)
    return classes, gap.detach().amax(1) * (1 - overlap)


def logit_distance(student: HeadOutput, teacher: HeadOutput, power: int) -> Tensor:
    """L1 or L2 of the raw outputs. An anchor counts as much as the teacher is sure of it."""
    sureness = teacher.class_logits.amax(1, keepdim=True).sigmoid()
    boxes, classes = (
        ((ours - theirs).abs().pow(power) * sureness).mean() for ours, theirs in zip(student, teacher, strict=True)
    )
    return _BOX_GAIN * boxes + _CLASS_GAIN * classes
