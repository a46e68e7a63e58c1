"""`espalier check` and `espalier convert`: the data stages, with nothing stored in a project."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from espalier.data.memo import Memo
from espalier.data.sources.base import Source
from espalier.data.sources.opening import open_source
from espalier.fingerprint import fingerprint
from espalier_edge.files import digest_of_json, sha256_of
from espalier_pipelines.graph import location
from espalier_pipelines.settings import Settings

if TYPE_CHECKING:
    from espalier.data.examination import Examination


def check(settings: Settings, project: Path | None) -> dict[str, Any]:
    """The answer is remembered by the content of the data, the settings, the project's history and our code."""
    sources = sources_of(settings)
    history = project and project / location("history")
    question = [
        fingerprint("espalier.data.examination"),
        settings.model_dump_json(include={"data", "split", "checks", "model"}),
        [source.digest() for source in sources],
        [sha256_of(path) for path in _history_files(history)],
    ]
    key = digest_of_json(question)
    with Memo("checks") as answers:
        if key not in answers:
            answers[key] = json.dumps(_summary(examine(sources, settings, project), sources[0].location)).encode()
        return dict(json.loads(answers[key]))


def sources_of(settings: Settings) -> list[Source]:
    return [open_source(place) for place in settings.data.sources]


def examine(sources: list[Source], settings: Settings, project: Path | None) -> Examination:
    # These take seconds to import, which a remembered answer does without.
    from espalier.data import examination
    from espalier.data.ledger import History
    from espalier.data.photo_store import PhotoStore

    past = (History(project / location("history")), PhotoStore(project / location("photos"))) if project else None
    return examination.examine(sources, settings.data, settings.split, settings.checks, settings.model, past)


def _history_files(history: Path | None) -> list[Path]:
    return sorted([*history.glob("*.json"), *history.glob("ledgers/*")]) if history else []


def _summary(examined: Examination, whole: str) -> dict[str, Any]:
    from espalier.data.dataset import SPLITS

    dataset = examined.dataset
    split = "split" in dataset.images
    photos = dataset.images["split"].value_counts().to_dict() if split else {}
    return {
        "images": len(dataset.images),
        "boxes": len(dataset.boxes),
        "classes": dataset.box_counts(),
        "groups": dataset.images["group"].nunique() if split else 0,
        "splits": {name: photos[name] for name in (*SPLITS, *photos) if name in photos},
        "findings": [asdict(finding) | {"file": finding.file or whole} for finding in examined.findings],
    }
