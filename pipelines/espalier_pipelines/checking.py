"""`espalier check`: the data stages, with no project and nothing stored."""

from dataclasses import asdict
from typing import Any

from espalier.data.grouping import link_photos
from espalier.data.ledger import empty_ledger
from espalier.data.reading import read_sources
from espalier.data.sources import open_source
from espalier.data.splitting import split
from espalier.data.suite import run_suite
from espalier_pipelines.settings import Settings


def check(settings: Settings) -> dict[str, Any]:
    reading = read_sources([open_source(location) for location in settings.data.sources], settings.data)
    dataset, findings = reading.dataset, list(reading.findings)
    if len(dataset.boxes):
        result = split(dataset, link_photos(dataset.images, settings.split), empty_ledger(), settings.split)
        findings += result.findings + run_suite(result.dataset, reading.losses, settings.checks)
    return {
        "images": len(dataset.images),
        "boxes": len(dataset.boxes),
        "classes": dataset.box_counts(),
        "findings": [asdict(finding) for finding in findings],
    }
