"""A device profile: how long each candidate's network takes on one kind of device.

Figures are kept by `Manifest.graph`, which retraining leaves as it is, so they serve later runs too.
"""

from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from espalier_edge.bundle import MANIFEST_FILE, Bundle
from espalier_edge.errors import InputError
from espalier_edge.files import read_versioned, write_json
from espalier_edge.latency import Latency, measure, working_predictors

FORMAT = 1
PHOTOS_FOLDER = "timing.photos"
LOCAL = "default"
"""The profile of the machine that runs the pipeline, and of any device that is given no other."""

_LATENCIES = TypeAdapter(dict[str, Latency])


def read_profile(path: Path) -> dict[str, Latency]:
    try:
        return _LATENCIES.validate_python(read_versioned(path, FORMAT).get("latencies"))
    except ValidationError as error:
        raise InputError(f"{path} is not a device profile. Make one with `espalier-edge measure`.") from error


def measure_candidates(candidates: Path, profile: Path, threads: int | None) -> dict[str, Latency | str]:
    """Add the candidates to the profile. Each has its latency, or the reason why it does not run here."""
    photos = [path.read_bytes() for path in sorted((candidates / PHOTOS_FOLDER).glob("*"))]
    bundles = [Bundle.open(path.parent) for path in sorted(candidates.glob(f"*/{MANIFEST_FILE}"))]
    if not (photos and bundles):
        raise InputError(f"{candidates} holds no candidates. Copy a project's outputs/candidates folder here, whole.")
    known = read_profile(profile) if profile.exists() else {}
    results: dict[str, Latency | str] = {}
    # One at a time: a small device has no memory for them all.
    for bundle in bundles:
        try:
            predictors = working_predictors(bundle, threads)
        except InputError as error:
            results[bundle.path.name] = str(error)
            known.pop(bundle.manifest.graph, None)
        else:
            results[bundle.path.name] = known[bundle.manifest.graph] = measure([predictors], photos)[0][0]
    write_json(profile, {"format": FORMAT, "latencies": known})
    return results
