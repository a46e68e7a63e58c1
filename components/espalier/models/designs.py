"""What a detector is built from: its family, its scale and its paper's ablation switches. Needs no torch."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from espalier.section import PlainName, Section

Scale = Literal["n", "s", "m", "l", "x"]
BoxLossName = Literal["ciou", "wiou", "enwiou", "enwiou-aspect", "enwiou-direction"]
SelectionForm = Literal["dual", "multi"]


class _Design(Section):
    family: str
    scale: Scale = "n"
    """The size: `s` is twice as wide as `n`."""
    box_loss: BoxLossName = "ciou"
    """`ciou`, `wiou`, `enwiou`, or one of its halves, `enwiou-aspect` and `enwiou-direction`."""
    clamp_box_loss: bool = True
    """Cap each box's EnWIoU at 1, as published. That takes the overlap's gradient from poor boxes."""
    nms_free: bool = False
    """Ship the one-to-one head of a YOLOv10 or YOLO26 base, which needs no suppression."""

    @property
    def title(self) -> str:
        return f"{self.family}-{self.scale}"

    def as_teacher(self) -> Self:
        return self.model_copy(update={"scale": "s"})


class Stock(_Design):
    family: Literal["yolov5", "yolov8", "yolov10", "yolo11", "yolo12", "yolo26"]

    @property
    def title(self) -> str:
        return f"{self.family}{self.scale}"


class Adl(_Design):
    family: Literal["adl"] = "adl"
    adown: bool = True
    """Downsample with ADown."""
    dsis_layers: tuple[Literal[2, 4, 6, 8, 13, 16, 19, 22], ...] = (8, 22)
    """The layers that become C3k2-DSIS."""
    dsis_form: SelectionForm = "dual"
    """Their block: `dual` (DSISConv) or `multi` (MSISConv)."""
    head: Literal["stock"] | SelectionForm = "multi"
    """`stock`, or LMSISD with a `dual` or `multi` stem."""


class Shrimp(_Design):
    family: Literal["shrimp"] = "shrimp"
    box_loss: BoxLossName = "enwiou"
    repghost: bool = True
    """The RepGhost backbone."""
    attention: tuple[Literal["global", "local", "edge"], ...] = ("global", "local", "edge")
    """EnSimAM's branches. `global` alone is SimAM."""


class Apple(_Design):
    family: Literal["apple"] = "apple"
    pyramid: Literal["stock", "p2", "p6"] = "p2"
    """LFPN with a stride-4 level (`p2`) or a stride-64 one (`p6`), or YOLOv8's (`stock`)."""
    lmca: bool = True
    """Coordinate attention after the backbone."""
    ldconv: bool = True
    """Downsample with LDConv."""
    deformable: bool = False
    """DCNv2-LMCA in layers 6 and 8, as in the teacher."""

    def as_teacher(self) -> Self:
        return super().as_teacher().model_copy(update={"deformable": True})


class Gc(_Design):
    family: Literal["gc"] = "gc"
    scale: Literal["n", "s", "l"] = "n"
    nms_free: bool = True
    base: Literal["yolov10", "yolov8"] = "yolov10"
    """`yolov10` or `yolov8`."""
    two_levels: bool = True
    """Drop the stride-32 level."""
    ghost: bool = True
    """Ghost bottlenecks in the backbone."""
    cib: bool = True
    """C2fCIB before the stride-16 head."""


class Mie(_Design):
    family: Literal["mie"] = "mie"
    scale: Literal["n", "s"] = "n"
    eis: bool = True
    """MS-EIS units in the backbone."""
    add_cglu: bool = True
    """Add-CGLU units in the neck."""
    dec: bool = True
    """The shared DEC head."""


class Espalier(_Design):
    family: Literal["espalier"] = "espalier"
    width: int = Field(default=32, ge=16, le=256, multiple_of=8)
    """Channels at stride 8. Strides 16 and 32 have twice and three times as many."""
    depth: int = Field(default=2, ge=1, le=6)
    """Blocks at each stride."""
    strides: tuple[Literal[4, 8, 16, 32], ...] = (8, 16, 32)
    """Those that get a head."""
    coarsest: Literal[16, 32] = 32
    """The stride at which the backbone ends."""
    bins: Literal[8, 16] = 8
    """For each side of a box, which reaches one stride less than this from its anchor."""

    @model_validator(mode="after")
    def _heads_lie_on_the_backbone(self) -> Self:
        if not self.strides or list(self.strides) != sorted(set(self.strides)) or self.strides[-1] > self.coarsest:
            raise ValueError("strides must rise, and end at or before `coarsest`")
        return self

    @property
    def title(self) -> str:
        return f"espalier-{self.width}x{self.depth}" + self.scale * (self.scale != "n")


class Plugin(_Design):
    family: Literal["plugin"] = "plugin"
    name: PlainName
    """An entry point in the group `espalier.detectors`."""


Design = Annotated[Stock | Adl | Shrimp | Apple | Gc | Mie | Espalier | Plugin, Field(discriminator="family")]

DESIGNS: dict[str, Design] = {
    "espalier": Espalier(),
    "adl": Adl(),
    "shrimp": Shrimp(),
    "apple": Apple(),
    "gc": Gc(),
    "mie": Mie(),
    "yolov5n": Stock(family="yolov5"),
    "yolov8n": Stock(family="yolov8"),
    "yolov10n": Stock(family="yolov10", nms_free=True),
    "yolo11n": Stock(family="yolo11"),
    "yolo12n": Stock(family="yolo12"),
    "yolo26n": Stock(family="yolo26"),
}
