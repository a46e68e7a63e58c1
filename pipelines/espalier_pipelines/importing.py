"""`espalier registry import`."""

from pathlib import Path

from espalier.data.ledger import History
from espalier.data.photo_store import PhotoStore
from espalier.data.sources.opening import open_source
from espalier.registry.importing import import_model
from espalier.registry.index import Version
from espalier.registry.registry import Registry
from espalier_edge.files import read_json
from espalier_pipelines.dvc_driver import dvc
from espalier_pipelines.graph import location
from espalier_pipelines.project import Project


def import_into(project: Project, file: Path, side: int | None, trained_on: list[str]) -> Version:
    """The project's data is read and split first, because the model's thresholds are fitted on val."""
    seen = {photo for source in trained_on for photo in open_source(source).photos.values()}
    with project.entered():
        settings = project.prepare({})
        dvc(Path(), "repro", "split")
        dataset = History(location("history")).dataset(read_json(location("version") / "version.json")["hash"])
        read, registry = PhotoStore(location("photos")).read, Registry(settings.registry)
        return import_model(file, side, seen, registry, dataset, read, settings.thresholds, settings.gate)
