"""Reads the sources into two tables, and stores each new photo."""

from dataclasses import asdict
from pathlib import Path

from espalier.data.findings import save_findings, stop_on_errors
from espalier.data.ingest.reading import read_sources
from espalier.data.photo_store import PhotoStore
from espalier.data.settings import DataSettings
from espalier.data.sources.opening import open_source
from espalier_edge.files import write_json


def run(data: DataSettings, tables: Path, photos: Path) -> None:
    reading = read_sources([open_source(location) for location in data.sources], data)
    stop_on_errors(reading.findings)
    store = PhotoStore(photos)
    store.add((photo, reading.read_photo(photo)) for photo in reading.places if photo not in store)
    reading.dataset.save(tables)
    save_findings(reading.findings, tables)
    write_json(tables / "losses.json", asdict(reading.losses))
