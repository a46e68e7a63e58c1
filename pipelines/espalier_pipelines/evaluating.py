"""`espalier evaluate`: a bundle's scores on every photo of a labelled source."""

from pathlib import Path
from typing import Any

from espalier.console import console
from espalier.data.findings import stop_on_errors, summarise
from espalier.data.ingest.reading import read_sources
from espalier.evaluation.scoring import Scoring
from espalier_edge.bundle import Bundle
from espalier_edge.errors import InputError
from espalier_edge.runtimes import RuntimeName
from espalier_pipelines.checking import sources_of
from espalier_pipelines.settings import Settings


def evaluate(bundle: Path, settings: Settings, runtime: RuntimeName) -> dict[str, Any]:
    model, reading = Bundle.open(bundle), read_sources(sources_of(settings), settings.data)
    stop_on_errors(reading.findings)
    if reading.findings:
        console.print(summarise(reading.findings))
    dataset = reading.dataset
    if not set(dataset.classes) & set(model.manifest.classes):
        raise InputError(
            f"{settings.data.source} has the classes {dataset.classes}, and {bundle} knows {model.manifest.classes}. "
            "Match their names with -S data.classes.OLD=NEW."
        )
    scores = Scoring(model, dataset.examples(reading.read_photo), dataset.classes, runtime).summary()
    return {"images": len(dataset.images), "synthetic": dataset.synthetic, "runtime": runtime, **scores}
