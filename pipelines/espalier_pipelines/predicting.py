"""`espalier predict`: a bundle over files and folders."""

import os
from collections.abc import Iterator
from pathlib import Path

from espalier.data.sources.base import suffix_of
from espalier.data.sources.folder import Folder
from espalier.parallel import thread_map
from espalier_edge.bundle import Bundle
from espalier_edge.drawing import draw
from espalier_edge.errors import InputError
from espalier_edge.photos import PHOTO_SUFFIXES, PhotoError, decode
from espalier_edge.predictor import Prediction, Predictor


def predict_files(
    bundle: Bundle, paths: list[Path], confidence: float | None, drawings: Path | None
) -> Iterator[tuple[Path, Prediction | str]]:
    """Each photo with its prediction, or with the reason why it has none."""
    photos = [photo for path in paths for photo in _photos_at(path)]
    targets = _drawing_paths(photos, drawings) if drawings else {}
    # A photo on each core is quicker than all cores on each photo.
    predictor = Predictor(bundle, threads=1 if len(photos) > 1 else None)

    def predict(photo: Path) -> Prediction | str:
        try:
            data = photo.read_bytes()
            prediction = predictor.predict(data, confidence)
        except (OSError, PhotoError) as error:
            return str(error)
        if targets:
            draw(decode(data), prediction.detections, bundle.manifest.classes).save(targets[photo], quality=90)
        return prediction

    return zip(photos, thread_map(predict, photos), strict=True)


def _photos_at(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    names = Folder(str(path), path).names if path.is_dir() else []
    photos = [path / name for name in names if suffix_of(name) in PHOTO_SUFFIXES]
    if not photos:
        fault = "holds no photos" if path.exists() else "does not exist"
        raise InputError(f"{path} {fault}. Name photos, or a folder of them.")
    return photos


def _drawing_paths(photos: list[Path], drawings: Path) -> dict[Path, Path]:
    """The photos' own layout below their common folder, so that namesakes do not overwrite each other."""
    absolute = {photo: Path(os.path.abspath(photo)) for photo in photos}  # noqa: PTH100 (links keep their names)
    root = os.path.commonpath([path.parent for path in absolute.values()])
    targets = {photo: drawings / path.relative_to(root) for photo, path in absolute.items()}
    targets = {
        photo: target if target.suffix.lower() in PHOTO_SUFFIXES else target.with_name(f"{target.name}.jpg")
        for photo, target in targets.items()
    }
    if {target.resolve() for target in targets.values()} & {photo.resolve() for photo in photos}:
        raise InputError(f"Drawing into {drawings} would overwrite your photos. Name another folder.")
    try:
        for folder in {target.parent for target in targets.values()}:
            folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{drawings} cannot be written ({error.strerror}). Name another folder.") from error
    return targets
