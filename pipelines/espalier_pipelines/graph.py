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
    A stage that trains or is a slot's is skipped if its first input was. A slot's fails if an input of that slot
    failed that is not among its `spare` ones.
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
    def trains(self) -> bool:
        return "resume" in self.hints

    @property
    def optional(self) -> bool:
        """Whether it may be skipped or fail, and the run go on."""
        return self.per_slot or self.trains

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


def _training(name: str, *inputs: str, makes: str, per_slot: bool = True, settings: tuple[str, ...] = ()) -> Stage:
    return Stage(
        name,
        settings=("train", "augment", *settings),
        hints=("resume",),
        inputs=(*inputs, "photos", "train_set", "extra_set", "val_set"),
        outputs=(makes,),
        per_slot=per_slot,
    )


_TRAINING = (
    _training("train", "train_course", makes="trained"),
    _training("teacher", "teacher_course", makes="teachers"),
    _training("distil", "distil_course", "teachers", "trained", makes="distilled"),
    _training("sparsify", "sparsify_course", "trained", "distilled", makes="sparse"),
    _training("prune", "prune_course", "sparse", makes="pruned"),
    _training("redistil", "redistil_course", "teachers", "trained", "distilled", "pruned", makes="redistilled"),
)
_COMPRESSED = ("distilled", "pruned", "redistilled")
_LINEAGE = (
    *("data", "split", "variants", "recipes", "weights", "warm_start", "search", "budget", "model", "augment"),
    *("train", "compress", "int8", "thresholds"),
)

BUILD = (
    Stage(
        "snapshot",
        settings=("data", "variants", "recipes", "weights", "profiles", "warm_start"),
        hints=("registry",),  # only to fetch the bundle that `warm_start` names by its hash
        outputs=("source_digest", "outside", "device_profiles"),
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
        "propose",
        settings=("search", "budget", "select", "recipes", "model", "latency_ms"),
        inputs=("outside", "photos", "train_set"),
        after=("approval", "extra_set"),  # it times networks, so nothing else may be running
        outputs=("proposals", "baseline_course"),
    ),
    _training("baseline", "baseline_course", makes="baseline_model", per_slot=False),
    _training("screen", "proposals", makes="shortlist", per_slot=False, settings=("search", "budget")),
    Stage(
        "plan",
        settings=("model", "variants", "compress", "budget", "latency_ms"),
        inputs=(
            "outside",
            "shortlist",
            "baseline_course",
            "baseline_model",
            "history",
            "version",
            "photos",
            "train_set",
        ),
        after=("approval",),
        outputs=tuple(stage.inputs[0] for stage in _TRAINING),
        per_slot=True,
    ),
    *_TRAINING,
    Stage(
        "export",
        settings=("runtimes",),
        inputs=("train_course", "trained", *_COMPRESSED, "photos", "val_set"),
        spare=_COMPRESSED,
        outputs=("exported",),
        per_slot=True,
    ),
    Stage(
        "quantise",
        settings=("int8",),
        inputs=("exported", "photos", "train_set", "val_set"),
        outputs=("quantised",),
        per_slot=True,
    ),
    Stage(
        "evaluate",
        settings=("thresholds",),
        inputs=("exported", "quantised", "photos", "train_set", "val_set"),
        outputs=("scored",),
        per_slot=True,
    ),
    Stage("measure", inputs=("scored", "photos", "train_set"), outputs=("latency", "candidates")),
    Stage(
        "select",
        settings=("select", "latency_ms", "profiles", *_LINEAGE),
        inputs=("version", "device_profiles", "shortlist", "trained", "teachers", *_COMPRESSED, "scored", "latency"),
        outputs=("winner",),
    ),
)

RELEASE = (
    Stage(
        "gate", settings=("gate", "registry", "fleet"), inputs=("winner", "photos", "test_set"), outputs=("decision",)
    ),
    Stage(
        "register",
        settings=("gate", "registry"),
        inputs=("winner", "decision", "photos", "test_set"),
        outputs=("registration",),
    ),
    Stage("rollout", settings=("fleet", "registry"), inputs=("registration",), outputs=("rollouts",)),
    Stage(
        "report",
        settings=("report",),
        inputs=("validation", "winner", "registration", "rollouts", "history", "photos"),
        outputs=("summary",),
    ),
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


SUMMARY_FILE = location("summary") / "summary.json"
