"""What a slot is to build: a named recipe, or what the search has put there."""

from dataclasses import dataclass, field
from pathlib import Path

from espalier.compression.settings import Distillation, Phase, Pruning, Sparsity
from espalier.models.settings import ModelSettings
from espalier.outcome import MODEL, failure_in, was_skipped
from espalier.recipes import RECIPES, Recipe
from espalier.search.proposals import load_proposals
from espalier.search.settings import (
    DISTILLING_LENGTH,
    FINALISTS,
    NETWORK_SHARE_OF_LIMIT,
    PRUNING_PHASE_LENGTH,
    WARM_LENGTH,
    is_ours,
)
from espalier.stages.course import SHORTLIST_FILE, WARM_START
from espalier_edge.bundle import MANIFEST_FILE
from espalier_edge.files import read_json
from espalier_edge.views import Framing

_SHORT = Phase(length=PRUNING_PHASE_LENGTH)


@dataclass(frozen=True)
class Brief:
    title: str
    recipe: Recipe
    model: ModelSettings
    steps: int | None = None
    length: float = 1
    framing: Framing | None = None
    start: Path | None = None
    """A model to go on from."""
    teachers: dict[str, Path] = field(default_factory=dict)
    """Trained ones, by step."""


def finalist_brief(slot: str, shortlist: Path, teacher: Path | None, limit_ms: float | None) -> Brief | None:
    """A teacher that started from pretrained weights knows what the photos cannot teach; any other does not repay its
    time. Ours are sized to the latency limit, so only a paper's detector is pruned to it."""
    if failure := failure_in(shortlist):
        raise RuntimeError(failure)
    finalists = [] if was_skipped(shortlist) else list(read_json(shortlist / SHORTLIST_FILE)["finalists"].items())
    if FINALISTS.index(slot) >= len(finalists):
        return None
    name, steps = finalists[FINALISTS.index(slot)]
    proposal, parts = load_proposals(shortlist)[name], dict[str, object]()
    if teacher and is_ours(name):
        parts["distil"] = Distillation(cwd=1, length=DISTILLING_LENGTH, teacher_checkpoint="the baseline")
    if limit_ms and not is_ours(name):
        latency_ms = NETWORK_SHARE_OF_LIMIT * limit_ms
        parts["prune"] = Pruning(latency_ms=latency_ms, sparsity=Sparsity(length=_SHORT.length), recovery=_SHORT)
    recipe = RECIPES["espalier"].model_copy(update={"detector": proposal.design, **parts})
    teachers = {"distil": teacher / MODEL} if teacher and "distil" in parts else {}
    return Brief(name, recipe, proposal.model, steps, framing=proposal.framing, teachers=teachers)


def champion_brief(outside: Path, model: ModelSettings, steps: int | None) -> Brief | None:
    start = outside / WARM_START
    if not start.exists():
        return None
    manifest = read_json(start / MANIFEST_FILE)
    schedule = RECIPES["espalier" if manifest["lineage"]["detector"]["family"] == "espalier" else "yolo11n"].schedule
    recipe = Recipe.model_validate({"detector": manifest["lineage"]["detector"], "schedule": schedule})
    framing = Framing.model_validate(manifest["framing"])
    return Brief(manifest["recipe"], recipe, model, steps, WARM_LENGTH, framing, start)
