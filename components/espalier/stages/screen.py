"""Trains each proposal briefly, and shortlists the finalists."""

import tempfile
from pathlib import Path
from typing import Any

from espalier.console import console
from espalier.data.dataset import Dataset
from espalier.data.photo_store import PhotoStore
from espalier.models.spec import spec_for
from espalier.outcome import MODEL
from espalier.recipes import RECIPES
from espalier.search.proposals import Proposals, finalists_among, load_proposals, save_proposals
from espalier.search.settings import Budget, SearchSettings, is_ours
from espalier.stages.course import SHORTLIST_FILE, Course
from espalier_edge.errors import InputError
from espalier_edge.files import read_json, write_json


def run(proposals: Path, shortlist: Path, search: SearchSettings, budget: Budget, **shared: Any) -> None:
    proposed = load_proposals(proposals)
    steps = _steps_of(proposed, search, budget)
    scores: dict[str, float] = {}
    if budget.screens and len(steps) > 1:
        scores = _screened(proposed, steps, search.screen, shared)
    finalists = (finalists_among(proposed, scores) if scores else list(steps))[: budget.finalists]
    save_proposals(proposed, shortlist)
    write_json(shortlist / SHORTLIST_FILE, {"finalists": {name: steps[name] for name in finalists}, "scores": scores})


def _steps_of(proposed: Proposals, search: SearchSettings, budget: Budget) -> dict[str, int | None]:
    """Those to try, each with its steps as a finalist."""
    ours = list(filter(is_ours, proposed))
    if budget.steps.keys() & ours:
        return {name: budget.steps[name] for name in proposed if name in budget.steps}
    return dict.fromkeys(proposed if search.papers else ours, budget.least_of_ours)


def _screened(proposed: Proposals, steps: dict[str, int | None], share: float, shared: Any) -> dict[str, float]:
    from espalier.stages.fitting import Job, Pupil  # slow to import, and a small budget screens nothing

    dataset, scores = Dataset.load(shared["train_set"]), {}
    examples = dataset.examples(PhotoStore(shared["photos"]).read)
    for name, own_steps in steps.items():
        proposal = proposed[name]
        course = Course(
            spec=spec_for(name, proposal.framing, proposal.model, examples, dataset.classes),
            schedule=RECIPES["espalier"].schedule,
            designs={MODEL: proposal.design},
            steps=own_steps,
            length=share,
            screening=True,
        )
        with tempfile.TemporaryDirectory() as scratch:
            try:
                Job(course=course, pupils={MODEL: Pupil()}, output=Path(scratch), **shared).run()
                scores[name] = read_json(Path(scratch, MODEL, "checkpoint", "training.json"))["val_map50_95"]
            except InputError:
                raise
            except Exception as error:
                console.print(f"{name} failed its screening: {error}")
    return scores
