"""A recipe is data: a detector, its paper's schedule, and the steps that follow its training."""

from collections.abc import Mapping
from typing import Any

from espalier.compression.settings import CompressSettings, Distillation, Phase, Pruning, Sparsity
from espalier.models.designs import DESIGNS, Adl, Design, Stock
from espalier.section import Section
from espalier.training.settings import Regimen, Seed

# Of a training step of the same network.
FORWARD_SHARE = 0.4


class Recipe(Section):
    detector: Design
    """Its `family`, and that family's switches."""
    schedule: Regimen = Regimen()
    """Stands in for the `train` settings of the same names that are unset, unless a length or a budget is given."""
    distil: Distillation | None = None
    """The first distillation."""
    prune: Pruning | None = None
    """Sparsity training, cutting and recovery."""
    redistil: Distillation | None = None
    """A distillation after those, with the same keys as `distil`."""
    seed: Seed = 0
    """Added to `train.seed`."""

    def distillations(self) -> dict[str, Distillation]:
        return {name: step for name, step in (("distil", self.distil), ("redistil", self.redistil)) if step}

    def teacher_of(self, step: Distillation) -> Design:
        return step.teacher or self.detector.as_teacher()

    def teachers(self) -> list[Design]:
        """Those that must be trained."""
        steps = self.distillations().values()
        return list(dict.fromkeys(self.teacher_of(step) for step in steps if not step.teacher_checkpoint))

    def work(self, compress: CompressSettings) -> list[tuple[Design, float]]:
        """About how many steps of which detectors it costs, for each step of the first training."""
        work = [(design, 1.0) for design in (self.detector, *self.teachers())]
        for step in self.distillations().values():
            length = compress.length or step.length
            work += [(self.detector, length * (1 + compress.control)), (self.teacher_of(step), length * FORWARD_SHARE)]
        for phase in (self.prune.sparsity, self.prune.recovery) if self.prune else ():
            work.append((self.detector, compress.length or phase.length))
        return work


_SGD = {"optimiser": "sgd", "batch": 16}
_APPLE_DISTILLATION = Distillation(bckd=2, bckd_anchors="all", cwd=1.2, length=1.5, mosaic_until=0.83)
_PUBLISHED: dict[str, dict[str, Any]] = {
    "espalier": {"schedule": {"epochs": 300}},
    "adl": {
        "schedule": _SGD | {"epochs": 200, "batch": 32, "momentum": 0.9, "mosaic_until": 1},
        "distil": Distillation(teacher=Adl(scale="l"), bckd=1, cwd=1, layers=(8, 13, 16, 19, 22)),
    },
    "shrimp": {"schedule": _SGD | {"epochs": 300, "mosaic_until": 0.97}},
    "apple": {
        "schedule": _SGD | {"epochs": 200, "learning_rate": 0.001, "mosaic_until": 0.95},
        "distil": _APPLE_DISTILLATION,
        "prune": Pruning(speedup=3, sparsity=Sparsity(length=2.5), recovery=Phase(length=1.5, mosaic_until=0.67)),
        "redistil": _APPLE_DISTILLATION,
    },
    "gc": {
        "schedule": {"epochs": 500, "batch": 32, "learning_rate": 0.00125, "weight_decay": 5e-4, "mosaic_until": 0.98}
    },
    "mie": {
        "schedule": _SGD | {"epochs": 300, "mosaic_until": 1},
        "distil": Distillation(teacher=Stock(family="yolo12", scale="s"), bckd=1, cwd=1, mimic=0.25),
        "redistil": Distillation(bckd=1, cwd=0.5, mimic=1),
    },
}
RECIPES = {name: Recipe(detector=design, **_PUBLISHED.get(name, {})) for name, design in DESIGNS.items()}


def recipe_named(name: str, variants: Mapping[str, Recipe]) -> Recipe:
    return variants.get(name) or RECIPES[name]


def changed(recipe: Recipe, changes: Mapping[str, Any]) -> dict[str, Any]:
    """The recipe's settings with these laid over them, unchecked."""
    return _merged(recipe.model_dump(mode="json"), changes)


def _merged(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
    if new.get("family", old.get("family")) != old.get("family"):
        return dict(new)  # another family has other switches
    both = {key for key in old.keys() & new.keys() if isinstance(old[key], Mapping) and isinstance(new[key], Mapping)}
    return {**old, **new, **{key: _merged(old[key], new[key]) for key in both}}
