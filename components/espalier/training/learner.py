"""One optimiser step: augment, forward, loss, backward, update, average."""

import copy

import torch
from torch import Tensor, nn

from espalier.models.detector import Detector
from espalier.training.assigner import Labels
from espalier.training.batches import BatchPlanner, render
from espalier.training.device import Compute
from espalier.training.images import Images
from espalier.training.loss import DetectionLoss, one_to_many_share
from espalier.training.settings import AugmentSettings, TrainSettings

_WARM_UP_STEPS = 100
_FINAL_RATE_SHARE = 0.01
_MOSAIC_UNTIL = 0.9
_GRADIENT_NORM_LIMIT = 10.0
# The average looks back over this share of the steps so far, which suits short and long runs alike.
_AVERAGED_SHARE = 0.03
# Statistics start from the first batch's and follow closely; lagging ones leave a short run's model blind.
_NORMALISATION_MOMENTUM = 0.1


class Learner:
    def __init__(self, detector: Detector, images: Images, settings: TrainSettings, augment: AugmentSettings) -> None:
        self.settings = settings
        self.compute = Compute.chosen_by(settings)
        self.steps = settings.total_steps(len(images))
        device = self.compute.device
        self.compute.claim()

        self._detector = detector.to(device, memory_format=torch.channels_last).train()  # type: ignore[call-overload]
        self.average: Detector = copy.deepcopy(self._detector).eval().requires_grad_(False)
        self._live, self._averaged = _float_state(self._detector), _float_state(self.average)
        self._pixels = torch.from_numpy(images.pixels).to(device)
        self._planner = BatchPlanner(images, augment, settings.batch, settings.seed)
        self._loss = DetectionLoss(detector, images.width, images.height, device)
        self._scaler = torch.amp.GradScaler(device.type, enabled=self.compute.dtype == torch.float16)
        self._parameters = [parameter for parameter in detector.parameters() if parameter.requires_grad]
        self._optimiser = torch.optim.AdamW(
            [
                {
                    "params": [p for p in self._parameters if p.ndim > 1],
                    "weight_decay": settings.weight_decay,
                },
                {"params": [p for p in self._parameters if p.ndim <= 1], "weight_decay": 0.0},
            ],
            fused=True,
        )

    def rate(self, step: int) -> float:
        warm_up = min(1, (step + 1) / min(_WARM_UP_STEPS, self.steps / 5))
        return self.settings.learning_rate * warm_up * (1 - (1 - _FINAL_RATE_SHARE) * step / self.steps)

    def step(self, step: int) -> Tensor:
        """Learn from the batch of this step. The loss terms that it returns stay on the device."""
        progress = step / self.steps
        if step <= 1:
            self._set_normalisation_momentum(_NORMALISATION_MOMENTUM if step else 1.0)
        plan = self._planner.plan(step, mosaic=progress < _MOSAIC_UNTIL).to(self.compute.device)
        images = render(self._pixels, plan)
        with self.compute.autocast():
            heads = self._detector(images)
        terms = self._loss(heads, Labels(plan.xyxy, plan.class_ids), one_to_many_share(progress))

        self._optimiser.zero_grad()
        self._scaler.scale(terms.sum() * len(images)).backward()
        self._scaler.unscale_(self._optimiser)
        nn.utils.clip_grad_norm_(self._parameters, _GRADIENT_NORM_LIMIT, foreach=True)
        for group in self._optimiser.param_groups:
            group["lr"] = self.rate(step)
        self._scaler.step(self._optimiser)
        self._scaler.update()
        torch._foreach_lerp_(self._averaged, self._live, 1 / max(1, _AVERAGED_SHARE * step))
        return terms.detach()

    def _set_normalisation_momentum(self, momentum: float) -> None:
        for layer in self._detector.modules():
            if isinstance(layer, nn.BatchNorm2d):
                layer.momentum = momentum


def _float_state(network: nn.Module) -> list[Tensor]:
    return [value for value in network.state_dict().values() if value.is_floating_point()]
