"""Settings of the training loop and of what it is shown."""

import math
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import Field, PositiveInt, model_validator

from espalier.section import Section, Share

_DEFAULT_EPOCHS = 100
_LEAST_DEFAULT_STEPS = 1500


class Rates(NamedTuple):
    learning_rate: float
    momentum: float
    weight_decay: float


_USUAL_RATES = {"adamw": Rates(0.002, 0.9, 0.025), "muon": Rates(0.005, 0.9, 0.25), "sgd": Rates(0.01, 0.937, 0.0005)}
_OUR_CPU_BATCH = 8
_SHORT_RUN_ZOOM, _USUAL_ZOOM = 0.2, 0.5
_SHORT_RUN_EPOCHS, _LONG_RUN_EPOCHS = 60, 400


Seed = Annotated[int, Field(ge=0, lt=2**32)]


class Regimen(Section):
    """What a paper's schedule can set."""

    epochs: PositiveInt | None = None
    """Passes over the photos, instead of `steps`. With neither: the paper's, or 100 and at least 1,500 steps."""
    batch: Annotated[int, Field(ge=2, le=1024)] | None = None
    """Images in a step. If unset: 16, or 8 for ours on a CPU; on a card, what data and memory allow, up to 64."""
    optimiser: Literal["adamw", "muon", "sgd"] | None = None
    """`adamw`, `muon`, or `sgd` with Nesterov momentum. If unset: `muon` for ours, else `adamw`."""
    learning_rate: Annotated[float, Field(gt=0, le=1)] | None = None
    """The peak rate, which warms up and then falls linearly to a 100th. If unset: 0.002; Muon 0.005; SGD 0.01."""
    momentum: Annotated[float, Field(gt=0, lt=1)] | None = None
    """If unset: 0.9, or 0.937 for SGD. Muon keeps 0.95 for its kernels."""
    weight_decay: Share | None = None
    """On convolution weights alone. If unset: 0.025; Muon 0.25; SGD 0.0005."""
    mosaic_until: Share | None = None
    """The share of a run after which there is no mosaic. If unset: 0.9."""


class TrainSettings(Regimen):
    steps: PositiveInt | None = None
    """Steps of each recipe's first training, and of its teachers'. With named recipes, `--budget` sets it."""
    patience: PositiveInt | None = 10
    """Stop after this many of about 20 validations with no gain. Null, trained weights or a budgeted search: never."""
    seed: Seed = 0
    """Seeds the starting weights, the order of photos and their augmentation."""
    device: str = Field(default="auto", pattern=r"^(auto|cpu|cuda(:\d+)?)$")
    """`auto` (a CUDA card if there is one), `cpu`, `cuda` or `cuda:N`."""
    precision: Literal["auto", "float32"] = "auto"
    """`auto` is mixed precision on GPUs, and on CPUs that have bfloat16 instructions."""
    threads: PositiveInt | None = None
    """CPU threads; every usable core if unset. Runs repeat exactly only at the same number."""
    processes: int = Field(default=1, ge=1, le=64)
    """Share each batch among this many processes, each with its own card."""
    capture: bool = True
    """On a card, replay each step from a CUDA graph."""
    compile: bool | None = None
    """Use `torch.compile`. If unset: on a card, for runs of 50,000 steps or more."""

    @model_validator(mode="after")
    def _one_length(self) -> Self:
        if self.steps and self.epochs:
            raise ValueError("steps and epochs are both set; set one of them to null")
        return self

    def following(self, published: Regimen) -> Self:
        """A paper's rates suit its hundreds of epochs, so they fill in only for a run whose length is left to it."""
        if self.steps or self.epochs:
            return self
        own = self.model_dump(include=set(Regimen.model_fields), exclude_none=True)
        if self.optimiser and (self.optimiser == "sgd") != (published.optimiser == "sgd"):  # its rates are unlike
            published = published.model_copy(update=dict.fromkeys(Rates._fields))
        return self.model_copy(update=published.model_dump() | own)

    def suited_to(self, family: str, on_card: bool) -> Self:
        """Our own small, plain networks learn best with Muon, and for a CPU's time in smaller batches."""
        own: dict[str, object] = {"optimiser": self.optimiser or "muon"}
        own |= {} if self.batch or on_card or self.processes > 1 else {"batch": _OUR_CPU_BATCH}
        return self.model_copy(update=own) if family == "espalier" else self

    @property
    def rates(self) -> Rates:
        given = {name: value for name in Rates._fields if (value := getattr(self, name)) is not None}
        return _USUAL_RATES[self.optimiser or "adamw"]._replace(**given)

    def total_steps(self, images: int, batch: int) -> int:
        if self.steps:
            return self.steps
        if self.epochs:
            return math.ceil(self.epochs * images / batch)
        return max(_LEAST_DEFAULT_STEPS, math.ceil(_DEFAULT_EPOCHS * images / batch))


class ResumeSettings(Section):
    folder: str = Field(default="outputs/resume", min_length=1)
    """Holds the snapshots of unfinished runs, and the decoded photos."""
    seconds: float = Field(default=60, ge=0)
    """The time between snapshots. One is also saved on Ctrl-C and SIGTERM."""


class AugmentSettings(Section):
    balance: Share = 0.1
    """Add altered copies of training photos until each class has this share of the commonest one's boxes."""
    paste: Share = 0.0
    """For this share of the training photos, add a copy with up to ten small objects pasted elsewhere in it."""
    mosaic: Share = 1.0
    """The share of images that are four photos joined, until `train.mosaic_until`."""
    zoom: Annotated[float, Field(ge=0, lt=1)] | None = None
    """Images are scaled by 1 plus or minus up to this. If unset: 0.5; ours from 0.2 at 60 epochs to 0.5 at 400."""
    shift: Share = 0.1
    """Images move by up to this share of their side."""
    mirror: bool = True
    """Flip half the images left to right."""
    top_down: bool = False
    """The preset for belts and trays seen from above: flip upside down too, and give square inputs quarter turns."""
    colour_critical: bool = False
    """The preset for defects that differ by colour: hue stays, and saturation and brightness vary by 0.1."""
    hue: Annotated[float, Field(ge=0, le=0.5)] | None = None
    """The largest turn of hue, as a share of the colour wheel. If unset: 0.01, or the preset's."""
    saturation: Share | None = None
    """Saturation is scaled by 1 plus or minus up to this. If unset: 0.4, or the preset's."""
    brightness: Share | None = None
    """Brightness is scaled by 1 plus or minus up to this. If unset: 0.3, or the preset's."""

    def suited_to(self, family: str, epochs: float) -> Self:
        """Our input is sized to the objects, so a wide zoom costs it accuracy until photos repeat often."""
        if family != "espalier" or self.zoom is not None:
            return self
        share = min(max((epochs - _SHORT_RUN_EPOCHS) / (_LONG_RUN_EPOCHS - _SHORT_RUN_EPOCHS), 0), 1)
        return self.model_copy(update={"zoom": _SHORT_RUN_ZOOM + share * (_USUAL_ZOOM - _SHORT_RUN_ZOOM)})

    @property
    def zoom_limit(self) -> float:
        return _USUAL_ZOOM if self.zoom is None else self.zoom

    @property
    def colour_limits(self) -> tuple[float, ...]:
        """Of hue, saturation and brightness."""
        presets = (0.0, 0.1, 0.1) if self.colour_critical else (0.01, 0.4, 0.3)
        chosen = (self.hue, self.saturation, self.brightness)
        return tuple(preset if own is None else own for own, preset in zip(chosen, presets, strict=True))
