"""Adds an INT8 bundle for the most accurate model of each of a slot's networks."""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from espalier.compression.quantisation import Quantised, TooLossyError, quantise
from espalier.compression.settings import Int8Settings
from espalier.data.dataset import Dataset
from espalier.data.examples import Example, spread
from espalier.data.photo_store import PhotoStore
from espalier.evaluation.leaderboard import STEPS_FILE, bundles_in
from espalier.evaluation.scoring import Scoring
from espalier.training.images import decode_images
from espalier_edge.bundle import Bundle
from espalier_edge.files import read_json, write_json
from espalier_edge.runtimes import ONNX_FILE

_PROBES, _MOST_VAL_PHOTOS = 8, 500
# Below this, a model could lose most of what it has and still pass.
_LEAST_MAP50_95 = 0.05


def run(int8: Int8Settings, exported: Path, photos: Path, train_set: Path, val_set: Path, quantised: Path) -> None:
    bundles, steps = bundles_in(exported), dict[str, Any]()
    ranked = sorted(bundles, key=lambda step: bundles[step].manifest.lineage["training"]["val_map50_95"])
    training, validation = (Dataset.load(folder) for folder in (train_set, val_set))
    read, classes = PhotoStore(photos).read, validation.classes
    for step in {bundles[step].manifest.graph: step for step in ranked if int8.enabled}.values():
        name = f"{step}-int8"
        try:
            write_int8(
                bundles[step], quantised / name, training.examples(read), validation.examples(read), classes, int8
            )
            steps[name] = {"after": step, "model": read_json(exported / STEPS_FILE)[step]["model"]}
        except Exception as error:  # the float model stays a candidate, whatever the quantiser's trouble
            steps[name] = {"failure": f"no INT8 model: {error}"}
    write_json(quantised / STEPS_FILE, steps)


def write_int8(
    source: Bundle,
    path: Path,
    training: list[Example],
    validation: list[Example],
    classes: list[str],
    settings: Int8Settings,
) -> Bundle:
    """An unsealed bundle, whose step is named as its folder."""
    result, manifest = _quantised(source, training, validation, classes, settings), source.manifest
    changes = {
        "precision": "int8",
        "graph": f"{manifest.graph}-int8-{result.blocks_in_float}",
        "unsupported": manifest.unsupported | {"ncnn": "it has no INT8 export"},
        "metrics": {"size": manifest.metrics.get("size", {}) | {"file_bytes": len(result.model)}},
        "lineage": manifest.lineage | {"step": path.name, "blocks_in_float": result.blocks_in_float},
    }
    return Bundle.write(path, manifest.model_copy(update=changes), {ONNX_FILE: result.model})


def _quantised(
    source: Bundle, training: list[Example], validation: list[Example], classes: list[str], settings: Int8Settings
) -> Quantised:
    def accuracy(model: bytes) -> float:
        with tempfile.TemporaryDirectory() as scratch:
            bundle = Bundle.write(Path(scratch, "bundle"), source.manifest, {ONNX_FILE: model})
            scoring = Scoring(bundle, spread(validation, _MOST_VAL_PHOTOS), classes)
            return scoring.matches.mean_average_precision()["map50_95"]

    model = source.read(ONNX_FILE)
    if (whole := accuracy(model)) < _LEAST_MAP50_95:
        raise TooLossyError("the float model finds too little for a loss to be measured")
    images = decode_images(_covering(training, len(classes), settings.photos), source.manifest.framing)
    calibration = (pixels for chunk in images.in_chunks(1) for pixels in chunk)
    probes = list(images.read(spread(range(len(images)), _PROBES)))
    return quantise(model, calibration, probes, lambda candidate: whole - accuracy(candidate), settings.max_loss)


def _covering(examples: list[Example], classes: int, count: int) -> list[Example]:
    """A seeded sample with every class in it."""
    order = np.random.default_rng(0).permutation(len(examples)).tolist()
    with_each = [next((n for n in order if class_id in examples[n].class_ids), order[0]) for class_id in range(classes)]
    return [examples[n] for n in list(dict.fromkeys(with_each + order))[: max(count, classes)]]
