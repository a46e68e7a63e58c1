"""A frozen teacher, as a term of the student's loss."""

import copy

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from espalier.compression.losses import bckd, channel_wise, logit_distance
from espalier.compression.settings import Distillation
from espalier.models.detector import Detector, boxes_around, side_distances
from espalier.models.parts import HeadOutput
from espalier.training.added_term import AddedTerm, Seen
from espalier.training.device import Compute
from espalier.training.overlap import complete_iou, generalised_iou

_PROBE_SIDE = 128


class UnfitTeacherError(ValueError):
    """The student cannot be compared with this teacher."""


class Distiller(AddedTerm):
    """Only the adapters are its parameters. They are trained with the student, and are no part of it."""

    def __init__(self, student: Detector, teacher: Detector, settings: Distillation) -> None:
        super().__init__()
        shared = [stride for stride in student.strides if stride in teacher.strides]
        # The data chooses our own detector's strides, so its maps may be compared on those that the two share.
        maps_alone = student.design.family == "espalier" and not (settings.bckd or settings.l1 or settings.l2)
        if teacher.strides != student.strides and not (maps_alone and shared):
            raise UnfitTeacherError(f"its heads have the strides {teacher.strides}, not {student.strides}")
        if (settings.l1 or settings.l2) and teacher.bins != student.bins:
            raise UnfitTeacherError(f"l1 and l2 need its boxes to have {student.bins} bins a side, not {teacher.bins}")
        self._settings = settings
        on_maps = settings.cwd or settings.mimic
        self.layers, self._teacher_layers = (
            settings.layers or tuple(each.head_inputs[each.strides.index(stride)] for stride in shared)
            if on_maps
            else ()
            for each in (student, teacher)
        )
        self.adapters = nn.ModuleList()
        for ours, theirs in zip(_shapes(student, self.layers), _shapes(teacher, self._teacher_layers), strict=True):
            if ours[1:] != theirs[1:]:
                raise UnfitTeacherError(f"the layers {self.layers} have other strides in it than in the student")
            # The standardising that follows would cancel a bias.
            self.adapters.append(nn.Identity() if ours == theirs else nn.Conv2d(ours[0], theirs[0], 1, bias=False))

        # The dense heads are the ones compared.
        self._unregistered = (teacher.with_suppression().fold().requires_grad_(False),)

    def prepare(self, compute: Compute, width: int, height: int) -> None:
        for part in (self, *self._unregistered):
            part.to(compute.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self._autocast = compute.autocast
        self._anchors = self._unregistered[0].anchors(width, height, compute.device)

    def forward(self, seen: Seen) -> Tensor:
        settings = self._settings
        with self._autocast():
            with torch.no_grad():
                (head,), maps = self._unregistered[0].tapped(seen.images, self._teacher_layers)
            lifted = [adapter(ours) for adapter, ours in zip(self.adapters, seen.maps, strict=True)]
        student, teacher = (HeadOutput(*(part.float() for part in each)) for each in (seen.head, head))

        total = student.class_logits.new_zeros(())
        if settings.bckd:
            total = total + settings.bckd * self._bckd(student, teacher, seen)
        for power, weight in ((1, settings.l1), (2, settings.l2)):
            if weight:
                total = total + weight * logit_distance(student, teacher, power)
        for ours, theirs in zip(map(_standardised, lifted), map(_standardised, maps), strict=True):
            if settings.cwd:
                total = total + settings.cwd * channel_wise(ours, theirs, settings.temperature)
            if settings.mimic:
                total = total + settings.mimic * F.mse_loss(ours, theirs)
        return total

    def _bckd(self, student: HeadOutput, teacher: HeadOutput, seen: Seen) -> Tensor:
        xy, stride = self._anchors
        everywhere = self._settings.bckd_anchors == "all"
        # A head without bins can give a box no area, whose overlap has no gradient.
        ours, theirs = (
            boxes_around(xy / stride, side_distances(head.box_logits).clamp(min=1e-3)).unbind(1)
            for head in (student, teacher)
        )
        overlap = (generalised_iou if everywhere else complete_iou)(ours, theirs)
        classes, boxes = bckd(student.class_logits, teacher.class_logits, overlap)
        class_gain, box_gain = self._settings.bckd_gains
        per_anchor = class_gain * classes + box_gain * boxes
        return (per_anchor if everywhere else per_anchor * (seen.targets.score > 0)).sum() / seen.targets.total


def _standardised(maps: Tensor) -> Tensor:
    return F.batch_norm(maps.float(), None, None, training=True)


def _shapes(detector: Detector, layers: tuple[int, ...]) -> list[torch.Size]:
    """From the real widths, which pruning changes."""
    if not all(0 <= layer < len(detector.network.model) - 1 for layer in layers):
        raise UnfitTeacherError(f"the layers {layers} are not all in both it and the student")
    with torch.no_grad():
        _, maps = copy.deepcopy(detector).eval().tapped(torch.zeros(1, 3, _PROBE_SIDE, _PROBE_SIDE), layers)
    return [each.shape[1:] for each in maps]
