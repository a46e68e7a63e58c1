"""Says what the search will try, and how its stock baseline is trained."""

import shutil
from pathlib import Path

from espalier.data.dataset import Dataset
from espalier.data.photo_store import PhotoStore
from espalier.evaluation.settings import SelectSettings
from espalier.models.settings import ModelSettings
from espalier.models.spec import spec_for
from espalier.outcome import MODEL, mark_skipped
from espalier.search.proposals import propose, save_proposals, stock_proposal
from espalier.search.settings import BASELINE, FINALISTS, Budget, SearchSettings
from espalier.stages.course import STARTING_WEIGHTS, Course
from espalier_edge.files import sha256_of


def run(
    search: SearchSettings,
    budget: Budget,
    select: SelectSettings,
    recipes: list[str],
    model: ModelSettings,
    latency_ms: float | None,
    outside: Path,
    photos: Path,
    train_set: Path,
    proposals: Path,
    baseline_course: Path,
) -> None:
    dataset = Dataset.load(train_set)
    examples = dataset.examples(PhotoStore(photos).read)
    if set(FINALISTS) & set(recipes):
        save_proposals(
            propose(search, model, latency_ms, select.by == "accuracy", examples, len(dataset.classes)), proposals
        )
    else:
        mark_skipped(proposals)

    if BASELINE not in recipes or (budget.steps and BASELINE not in budget.steps):
        mark_skipped(baseline_course)
        return
    stock, weights = stock_proposal(search.baseline, model, examples), outside / f"{search.baseline}.pt"
    spec = spec_for(search.baseline, stock.framing, model, examples, dataset.classes)
    if weights.exists():
        spec.starting_weights = sha256_of(shutil.copyfile(weights, baseline_course / STARTING_WEIGHTS))
    Course(spec=spec, designs={MODEL: stock.design}, steps=budget.steps.get(BASELINE)).save(baseline_course)
