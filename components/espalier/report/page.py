"""The report: one HTML file that opens offline. Its mistakes are of val, so reading it tunes nothing to test."""

import json
import shlex
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from espalier.data.dataset import Dataset
from espalier.data.examples import spread
from espalier.data.findings import load_findings, summarise
from espalier.data.ledger import History
from espalier.data.photo_store import PhotoStore
from espalier.evaluation.leaderboard import CHOICE_FILE, figures_of
from espalier.evaluation.scoring import Scoring
from espalier.evaluation.weighted_score import weighted_scores
from espalier.report import charts, pictures
from espalier.report.mistakes import Mistake, disagreements
from espalier.report.settings import ReportSettings
from espalier.search.settings import BASELINE
from espalier_edge.bundle import Bundle
from espalier_edge.files import read_json
from espalier_edge.latency import where_measured
from espalier_edge.photos import decode
from espalier_edge.profiles import LOCAL

_MOST_VAL_PHOTOS, _MOST_CURVES, _MOST_ON_RADAR = 300, 14, 4
_PICTURES, _LEAKS, _HEATMAPS, _PHOTOS_IN_FIELD = 6, 3, 3, 32
_SURE_MARGIN = 0.15


def render_page(
    settings: ReportSettings,
    validation: Path,
    winner: Path,
    registered: dict[str, Any],
    rollouts: dict[str, int],
    history: Path,
    photos: Path,
) -> str:
    bundle, store = Bundle.open(winner / "bundle"), PhotoStore(photos)
    dataset = History(history).dataset(bundle.manifest.lineage["data"])
    val = dataset.part("val")
    val = val.where(val.images.index.isin(spread(range(len(val.images)), _MOST_VAL_PHOTOS)))
    environment = Environment(loader=PackageLoader(__package__, ""), autoescape=True, undefined=StrictUndefined)
    environment.filters |= {
        "score": lambda value: "" if value is None else f"{value:.3f}",
        "share": lambda value: "" if value is None else f"{value:.0%}",
        "count": "{:,}".format,
        "where": where_measured,
    }
    return environment.get_template("page.html").render(
        manifest=bundle.manifest,
        bundle_hash=bundle.hash,
        own=registered[LOCAL],
        profiles={name: each for name, each in registered.items() if name != LOCAL},
        rollouts=rollouts,
        photos_without=_photos_without(dataset.part("test")),
        unaffordable_baseline=_baseline_was_unaffordable(bundle.manifest.lineage["settings"]),
        splits=read_json(validation / "splits.json"),
        findings=summarise(load_findings(validation)),
        command=_command(bundle.manifest.lineage["settings"]),
        gazes=_gazes(winner, val, store) if settings.heatmaps else {},
        **_candidates(winner),
        **_mistakes(bundle, val, store),
        **_data(dataset, store),
    )


def _photos_without(test: Dataset) -> dict[str, int]:
    having = test.boxes.groupby("label", observed=True)["image"].nunique()
    return {name: len(test.images) - int(having.get(name, 0)) for name in test.classes}


def _baseline_was_unaffordable(settings: dict[str, Any]) -> bool:
    steps = settings["budget"].get("steps")
    return bool(steps) and BASELINE in settings["recipes"] and BASELINE not in steps


def _candidates(winner: Path) -> dict[str, Any]:
    leaderboard, choice, record = (
        read_json(winner / name) for name in ("leaderboard.json", CHOICE_FILE, "training.json")
    )
    rows = {name: row for name, row in leaderboard.items() if "failure" not in row}
    figures = {name: figures_of(row) for name, row in rows.items()}
    scores = dict(zip(rows, weighted_scores(list(figures.values())), strict=True))
    on_radar = list(dict.fromkeys([choice["name"], *rows.keys() & {BASELINE}, *choice["front"]]))[:_MOST_ON_RADAR]
    curves = sorted(record["curves"], key=lambda curve: curve["slot"] != rows[choice["name"]]["recipe"])
    return {
        "leaderboard": leaderboard,
        "choice": choice,
        "weighted": scores,
        "screening": record["screening"],
        "front": charts.front(rows, choice["front"], choice["name"]) if len(rows) > 1 else None,
        "radar": charts.radar({name: figures[name] for name in on_radar}) if len(on_radar) > 1 else None,
        "training": charts.training(curves[:_MOST_CURVES]),
        "channels": {slot: charts.channels(*widths) for slot, widths in record["channels"].items()},
    }


def _mistakes(bundle: Bundle, val: Dataset, store: PhotoStore) -> dict[str, Any]:
    classes, scoring = val.classes, Scoring(bundle, val.examples(store.read), val.classes)
    confusion, mistakes = disagreements(scoring.examples, scoring.reported(), len(classes))
    thresholds = dict(zip(bundle.manifest.classes, bundle.manifest.thresholds, strict=True))

    def shown(chosen: Iterable[Mistake]) -> list[dict[str, Any]]:
        """One from each photo."""
        by_photo: dict[int, Mistake] = {}
        for mistake in chosen:
            by_photo.setdefault(mistake.photo, mistake)
        return [
            {
                "file": val.images["file"][photo],
                "labelled": None if each.labelled is None else classes[each.labelled],
                "reported": None if each.reported is None else classes[each.reported],
                "score": each.gravity,
                "picture": pictures.close_up(
                    decode(scoring.examples[photo].read()),
                    each.box,
                    pictures.MISSED if each.kind == "missed" else pictures.FOUND,
                ),
            }
            for photo, each in islice(by_photo.items(), _PICTURES)
        ]

    def doubts_the_label(each: Mistake) -> bool:
        sure = each.reported is not None and each.gravity >= thresholds[classes[each.reported]] + _SURE_MARGIN
        return sure and (each.alone or each.kind == "confused")

    labels = confusion[:-1].sum(axis=1)
    common = np.sort(np.argsort(-labels, kind="stable")[: charts.MOST_CLASSES]).tolist()
    kept = [*common, len(classes)]
    return {
        "val_photos": len(val.images),
        "precision_recall": charts.precision_recall(
            {classes[n]: scoring.matches.precision[0, :, n, 0] for n in common if labels[n]}
        ),
        "confusion": charts.confusion(confusion[np.ix_(kept, kept)], [classes[n] for n in common]),
        "misses": shown(each for each in mistakes if each.kind == "missed"),
        "false_alarms": shown(each for each in mistakes if each.kind != "missed" and not doubts_the_label(each)),
        "label_errors": shown(filter(doubts_the_label, mistakes)),
    }


def _data(dataset: Dataset, store: PhotoStore) -> dict[str, Any]:
    images = dataset.images
    boxes = dataset.boxes.join(images[["width", "height"]], on="image")
    # A photo from each side of each group that the data's own split had cut; failing those, copies.
    sides = images[images["supplied_split"].fillna("") != ""].drop_duplicates(["group", "supplied_split"])
    leaking = sides[sides.duplicated("group", keep=False)].groupby("group").head(2)
    twins = images[images["file"].isin(images["copy_of"]) | images["copy_of"].isin(images["file"])]
    pairs = (leaking if len(leaking) else twins).groupby("group").head(2)
    commonest = sorted(dataset.box_counts().items(), key=lambda item: -item[1])[: charts.MOST_CLASSES]
    return {
        "distributions": [charts.class_counts(dict(commonest)), charts.sizes(boxes), charts.positions(boxes)],
        "leaks": leaking["group"].nunique(),
        "leaking": [
            [
                {"file": row.file, "split": len(leaking) and row.supplied_split}
                | {"picture": pictures.thumbnail(store.read(row.photo))}
                for row in pair.itertuples()
            ]
            for _, pair in islice(pairs.groupby("group"), _LEAKS)
        ],
    }


def _gazes(winner: Path, val: Dataset, store: PhotoStore) -> dict[str, Any]:
    from espalier.report.heatmaps import gaze_of  # slow to import

    examples = val.examples(store.read)
    shown = spread([example for example in examples if len(example.xyxy)] or examples, _HEATMAPS)
    gazes = {}
    for name, folder in (("The baseline", winner / BASELINE), ("The winner", winner)):
        if folder.exists():
            gaze = gaze_of(folder, shown, spread(examples, _PHOTOS_IN_FIELD))
            gazes[name] = {"heatmaps": list(map(pictures.embedded, gaze.heatmaps)), "areas": gaze.areas}
            gazes[name]["field"] = pictures.embedded(gaze.field)
    return gazes


def _command(settings: dict[str, Any]) -> str:
    """Every section is given whole, so that nothing set since then stays."""
    words = [f"-S {shlex.quote(f'{key}={json.dumps(value, ensure_ascii=False)}')}" for key, value in settings.items()]
    empty = [word for word, value in zip(words, settings.values(), strict=True) if not value]
    return " \\\n    ".join(["espalier run", *(word for word in words if word not in empty), " ".join(empty)])
