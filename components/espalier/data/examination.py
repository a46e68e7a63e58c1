"""The data stages in one go, storing nothing: what `espalier check` and `espalier convert` do."""

from dataclasses import dataclass, replace

from espalier.data.dataset import Dataset
from espalier.data.findings import Finding
from espalier.data.ingest.reading import Reading, read_sources
from espalier.data.ledger import History, empty_ledger
from espalier.data.photo_store import PhotoStore
from espalier.data.settings import CheckSettings, DataSettings, SplitSettings
from espalier.data.sources.base import Source
from espalier.data.splits.grouping import group
from espalier.data.splits.splitting import split
from espalier.models.settings import ModelSettings


@dataclass(frozen=True)
class Examination:
    reading: Reading
    dataset: Dataset
    findings: list[Finding]


def examine(
    sources: list[Source],
    data: DataSettings,
    splitting: SplitSettings,
    checks: CheckSettings,
    model: ModelSettings,
    past: tuple[History, PhotoStore] | None = None,
) -> Examination:
    """With a project's `past`, the split follows its ledger, and drift is measured from its latest version."""
    reading = read_sources(sources, data)
    if reading.dataset.boxes.empty:
        return Examination(reading, reading.dataset, reading.findings)
    ledger = past[0].ledger(splitting.ledger) if past else empty_ledger()

    def read(photo: str) -> bytes:
        return past[1].read(photo) if past and photo not in reading.places else reading.read_photo(photo)

    result = split(reading.dataset, group(reading.dataset, ledger, read, splitting), splitting)
    # Imported late, so that great-expectations' few hundred megabytes do not add to the peak of grouping.
    from espalier.data.checks.suite import run_suite

    previous = past[0].before(result.dataset) if past else None
    # A few photos can be checked and converted, though they are too few to train on.
    unmet = [
        replace(finding, severity="warning") if finding.kind == "empty_split" else finding
        for finding in run_suite(result.dataset, previous, reading.losses, checks, model)
    ]
    return Examination(reading, result.dataset, reading.findings + result.findings + unmet)
