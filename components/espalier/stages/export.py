"""Exports each of a slot's models as a bundle, once the file is shown to agree with torch."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from espalier.console import console
from espalier.data.dataset import Dataset
from espalier.data.examples import spread
from espalier.data.photo_store import PhotoStore
from espalier.evaluation.leaderboard import STEPS_FILE
from espalier.models.checkpoint import Checkpoint, digest_of, widths_of
from espalier.models.counting import size_of
from espalier.models.export import ExportError, check_parity, to_ncnn, to_onnx
from espalier.models.spec import Spec
from espalier.outcome import CONTROL, MODEL, failure_in, was_skipped
from espalier.stages.course import Course
from espalier.training.images import decode_images
from espalier_edge.bundle import Bundle, Manifest
from espalier_edge.files import digest_of_json, read_json, write_json
from espalier_edge.photos import Pixels
from espalier_edge.runtimes import ONNX_FILE, RuntimeName

_PARITY_PHOTOS = 4
# Stands until `evaluate` has fitted the real one.
_UNFITTED_THRESHOLD = 0.25


def run(
    runtimes: list[RuntimeName], train_course: Path, photos: Path, val_set: Path, exported: Path, **made: Path
) -> None:
    """`made` are the steps' folders, in order."""
    spec, dataset = Course.load(train_course).spec, Dataset.load(val_set)
    images = decode_images(spread(dataset.examples(PhotoStore(photos).read), _PARITY_PHOTOS), spec.framing)
    inputs = list(next(images.in_chunks(_PARITY_PHOTOS)))

    steps: dict[str, dict[str, Any]] = {}
    before = None
    for step, folder in made.items():
        if was_skipped(folder):
            continue
        if failure := failure_in(folder):
            steps[step] = {"failure": failure}
        for model, name in ((MODEL, step), (CONTROL, f"{step}-control")):
            if failure or not (folder / model).exists():
                continue
            checkpoint = folder / model / "checkpoint"
            for own, after, trained in _each_head(Checkpoint.load(checkpoint), name, before):
                entry = _export(trained, checkpoint, spec, own, inputs, dataset.synthetic, runtimes, exported / own)
                steps[own] = {"after": after, "model": f"{step}/{model}", **entry}
        before = step
    write_json(exported / STEPS_FILE, steps)


def _each_head(trained: Checkpoint, step: str, before: str | None) -> Iterator[tuple[str, str | None, Checkpoint]]:
    """With its step's name, and the step before. An NMS-free head learns slowly, so the other is a candidate too."""
    yield step, before, trained
    if trained.detector.nms_free:
        yield f"{step}-nms", step, Checkpoint(trained.detector.with_suppression(), trained.classes)


def _export(
    trained: Checkpoint,
    checkpoint: Path,
    spec: Spec,
    step: str,
    inputs: list[Pixels],
    synthetic: bool,
    runtimes: list[RuntimeName],
    bundle: Path,
) -> dict[str, Any]:
    training, framing = read_json(checkpoint / "training.json"), spec.framing
    detector, size = trained.detector, (framing.width, framing.height)
    model = to_onnx(detector, *size)
    files, unsupported = {ONNX_FILE: model}, dict[RuntimeName, str]()
    try:
        gaps = check_parity(detector, files, inputs)
    except ExportError as error:
        return {"failure": f"export failed: {error}"}
    for runtime in ("openvino", "ncnn"):
        try:
            if runtime not in runtimes:
                raise ExportError("it was not among the `runtimes` setting")
            own = files | (to_ncnn(model, *size) if runtime == "ncnn" else {})
            check_parity(detector, own, inputs, runtime)
            files = own
        except ExportError as error:
            unsupported[runtime] = str(error)
            if runtime in runtimes:
                console.print(f"{spec.recipe} will not run in {runtime}: {error}.")

    layers = [detector.design.model_dump(mode="json"), widths_of(detector), framing.model_dump()]

    manifest = Manifest(
        recipe=spec.recipe,
        classes=trained.classes,
        framing=framing,
        thresholds=[_UNFITTED_THRESHOLD] * len(trained.classes),
        iou=spec.suppression_iou(detector.nms_free),
        rival_iou=spec.iou,
        coexisting=spec.coexisting,
        max_detections=spec.max_detections,
        graph=digest_of_json(layers)[:16],
        unsupported=unsupported,
        synthetic=synthetic,
        metrics={
            "size": {**size_of(detector, *size), "file_bytes": len(model)},
            "parity": gaps,
        },
        lineage={
            "detector": detector.design.model_dump(mode="json"),
            "step": step,
            "weights": digest_of(checkpoint),
            "starting_weights": spec.starting_weights,
            "training": training,
        },
    )
    Bundle.write(bundle, manifest, files)
    return {key: training[key] for key in training.keys() & {"teacher_map50_95"}}
