"""What a data set must be like to train on: the rules of the great-expectations suite."""

from dataclasses import replace
from pathlib import Path

from espalier.data.checks.expectations import Rule, check
from espalier.data.checks.measurements import TINY_PIXELS, measure
from espalier.data.dataset import Dataset
from espalier.data.findings import Finding
from espalier.data.ingest.source_reader import Losses
from espalier.data.settings import CheckSettings
from espalier.data.sources.base import suffix_of
from espalier.models.settings import ModelSettings

_RAISE_LIMIT = "Mend what the warnings name, or raise checks.max_lost."
_DEEP_FORMATS = (".png", ".tif", ".tiff")
_FEW_BITS = " If a 10- or 12-bit camera saved it in 16 bits, scale its values to the full range."


def run_suite(
    dataset: Dataset,
    previous: Dataset | None,
    losses: Losses,
    settings: CheckSettings,
    model: ModelSettings,
    data_docs: Path | None = None,
) -> list[Finding]:
    rules = [
        replace(rule, severity="error") if settings.strict and rule.severity == "warning" else rule
        for rule in _rules(settings)
    ]
    return check(measure(dataset, previous, losses, model), rules, data_docs)


def _rules(limits: CheckSettings) -> list[Rule]:
    return [
        Rule(
            "too_many_photos_lost", "error", "totals", "lost_photos", "Few photos were left out",
            lambda row: f"{row.lost_photos:.0%} of the photos were left out. {_RAISE_LIMIT}",
            most=limits.max_lost,
        ),
        Rule(
            "too_many_boxes_lost", "error", "totals", "lost_boxes", "Few boxes were left out",
            lambda row: f"{row.lost_boxes:.0%} of the boxes were left out. {_RAISE_LIMIT}",
            most=limits.max_lost,
        ),
        Rule(
            "box_geometry", "error", "boxes", "margin", "Boxes have an area and lie inside their photos",
            lambda row: f"A {row.label!r} box has no area, or lies outside the photo. Redraw it.",
            least=0,
        ),
        Rule(
            "empty_split", "error", "splits", "boxes", "Each split has boxes",
            lambda row: f"No labelled photo is left for {row.split}, so a run cannot start: it takes three groups of "
            "unrelated photos. Add other scenes, loosen split.group_pattern, or give split.ledger a new name.",
            least=1,
        ),
        Rule(
            "class_not_covered", "warning", "classes", "fewest", "Each class is in each split",
            lambda row: f"{row.label!r} has {row.train} boxes in train, {row.val} in val and {row.test} in test: "
            "too few to be both learnt and scored. Label more of it.",
            least=limits.min_class_boxes,
        ),
        Rule(
            "imbalance", "warning", "classes", "rarity", "No class is far rarer than the commonest",
            lambda row: f"{row.label!r} is {row.rarity:.0f} times rarer than the commonest class. Label more of it, "
            "or merge it into another with data.classes.",
            most=limits.max_imbalance,
        ),
        Rule(
            "tiny_boxes", "warning", "classes", "tiny", "Objects can be seen at the model's input size",
            lambda row: f"{row.tiny:.0%} of the {row.label!r} boxes are under {TINY_PIXELS} px at the model's input, "
            f"and the median is {row.median_side:.1f} px. Raise model.size, or tile with model.tile={row.tile}.",
            most=limits.max_tiny,
        ),
        Rule(
            "conflicting_labels", "warning", "copies", "conflict", "Copies of a photo have the same labels",
            lambda row: f"It is a copy of {row.twin}, but is labelled differently. Correct or remove one.",
            most=0,
        ),
        Rule(
            "blurred", "warning", "photos", "sharpness", "Photos are sharp",
            lambda row: f"It is blurred or blank (sharpness {row.sharpness:.2f}). Check the focus, or remove it.",
            least=limits.min_sharpness,
        ),
        Rule(
            "exposure", "warning", "photos", "brightness", "Photos are neither black nor washed out",
            lambda row: f"It is too {'dark' if row.brightness < limits.min_brightness else 'bright'} "
            f"(brightness {row.brightness:.2f}). Check the lighting, or remove it."
            + _FEW_BITS * (row.brightness < limits.min_brightness and suffix_of(row.file) in _DEEP_FORMATS),
            least=limits.min_brightness, most=limits.max_brightness,
        ),
        Rule(
            "drift", "warning", "drift", "distance", "New photos are like the previous version's",
            lambda row: f"The {row.photos:,} new photos differ from the previous data version in {row.aspect} "
            f"(distance {row.distance:.2f}). Check that the camera, the light and the labelling are as intended.",
            most=limits.max_drift,
        ),
        # No warning, as there is nothing to mend if the earlier photos do not show it.
        Rule(
            "new_class", "info", "new_classes", "earlier_photos", "A new class is labelled in the earlier photos too",
            lambda row: f"{row.label!r} is new, and none of the {row.earlier_photos:,} earlier photos has it labelled. "
            "If any shows it, label it there or leave that photo out: it would be taught as background.",
            most=0,
        ),
    ]  # fmt: skip
