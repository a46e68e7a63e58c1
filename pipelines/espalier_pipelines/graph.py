"""The stage graph, declared once. DVC, Kubeflow and the release half of `espalier run` all read it."""

from dataclasses import dataclass
from pathlib import Path

OUTPUTS = Path("outputs")
SLOTS = OUTPUTS / "slots"
STORE = Path("store")


@dataclass(frozen=True)
class Stage:
    """Calls `run` of `espalier.stages.<name>` with its settings sections and its folders, each by name.

    `hints` are settings that cannot change the result, and so rerun nothing.
    `after` are inputs that only order or invalidate the stage, and are not passed. `carries` are outputs that
    start from what the last run left. A stage outside the slots gets a slot's output as a mapping by slot.
    A slot's stage is skipped if its first input was, and fails if an input failed that is not among its `spare` ones.
    """

    name: str
    settings: tuple[str, ...] = ()
    hints: tuple[str, ...] = ()
    inputs: tuple[str, ...] = ()
    spare: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    outputs: tuple[str, ...] = ()
    carries: tuple[str, ...] = ()
    per_slot: bool = False
    always_runs: bool = False

    @property
    def module(self) -> str:
        return f"espalier.stages.{self.name}"

    @property
    def sections(self) -> tuple[str, ...]:
        return self.settings + self.hints

    @property
    def needs(self) -> tuple[str, ...]:
        return self.inputs + self.after

    @property
    def makes(self) -> tuple[str, ...]:
        return self.outputs + self.carries


def _training(name: str, *inputs: str, makes: str) -> Stage:
    return Stage(
        name,
        settings=("train", "augment"),
        hints=("resume",),
        inputs=(f"{name}_course", *inputs, "photos", "train_set", "extra_set", "val_set"),
        outputs=(makes,),
        per_slot=True,
    )


_TRAINING = (
    _training("train", makes="trained"),
    _training("teacher", makes="teachers"),
    _training("distil", "teachers", "trained", makes="distilled"),
    _training("sparsify", "trained", "distilled", makes="sparse"),
    _training("prune", "sparse", makes="pruned"),
    _training("redistil", "teachers", "trained", "distilled", "pruned", makes="redistilled"),
)
_COMPRESSED = ("distilled", "pruned", "redistilled")

BUILD = (
    Stage(
        "snapshot",
        settings=("data", "variants", "recipes", "weights"),
        outputs=("source_digest", "outside"),
        always_runs=True,
    ),
    Stage("ingest", settings=("data",), after=("source_digest",), outputs=("tables",), carries=("photos",)),
    Stage(
        "split",
        settings=("split",),
        inputs=("tables", "photos"),
        outputs=("version", "train_set", "val_set", "test_set"),
        carries=("history",),
    ),
    Stage(
        "validate",
        settings=("checks", "model"),
        inputs=("tables", "history", "version"),
        outputs=("validation", "approval"),
    ),
    Stage(
        "augment",
        settings=("augment", "model"),
        inputs=("photos", "train_set"),
        after=("approval",),
        outputs=("extra_set", "preview"),
    ),
    Stage(
        "plan",
        settings=("model", "variants", "compress"),
        inputs=("outside", "history", "version", "photos", "train_set"),
        after=("approval",),
        outputs=tuple(stage.inputs[0] for stage in _TRAINING),
        per_slot=True,
    ),
    *_TRAINING,
    Stage(
        "export",
        inputs=("train_course", "trained", *_COMPRESSED, "photos", "val_set"),
        spare=_COMPRESSED,
        outputs=("exported",),
        per_slot=True,
    ),
    Stage("measure", inputs=("exported", "photos", "val_set"), outputs=("latency",), per_slot=True),
    Stage("evaluate", inputs=("exported", "photos", "val_set"), outputs=("scores",), per_slot=True),
    Stage(
        "select",
        # All that shaped the model, for its lineage.
        settings=("select", "data", "split", "variants", "recipes", "weights", "model", "augment", "train", "compress"),
        inputs=("photos", "train_set", "version", "trained", *_COMPRESSED, "exported", "latency", "scores"),
        outputs=("winner",),
    ),
)

RELEASE = (
    Stage("gate", settings=("gate", "registry"), inputs=("winner", "photos", "test_set"), outputs=("decision",)),
    Stage("register", settings=("registry",), inputs=("winner", "decision"), outputs=("registration",)),
    Stage("report", inputs=("validation", "winner", "decision", "registration"), outputs=("report",)),
)

STAGES = {stage.name: stage for stage in BUILD + RELEASE}
MAKER = {artifact: stage for stage in STAGES.values() for artifact in stage.makes}


def gathers(stage: Stage, artifact: str) -> bool:
    """Whether the stage takes this artifact from every slot."""
    return MAKER[artifact].per_slot and not stage.per_slot


def location(artifact: str, slot: str = "") -> Path:
    """An artifact's folder, relative to the project."""
    maker = MAKER[artifact]
    if maker.per_slot:
        return SLOTS / slot / artifact
    return (STORE if artifact in maker.carries else OUTPUTS) / artifact
