"""`espalier predict`: a bundle over files, folders and videos."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from espalier.data.sources.base import suffix_of
from espalier.data.sources.folder import Folder
from espalier.drawing import draw
from espalier.parallel import thread_map
from espalier_edge.bundle import Bundle
from espalier_edge.errors import InputError
from espalier_edge.latency import fastest_predictor
from espalier_edge.photos import PHOTO_SUFFIXES, PhotoError, decode
from espalier_edge.predictor import Prediction
from espalier_edge.runtimes import RuntimeName
from espalier_edge.watch.sources import VIDEO_SUFFIXES, Shot, video_shots

# Trying each runtime takes about as long as this many photos do.
_PHOTOS_THAT_REPAY_CHOOSING = 200


@dataclass(frozen=True)
class Item:
    """A photo, or a video's frame."""

    file: Path
    shot: Shot | None = None
    fault: str | None = None

    def identity(self) -> dict[str, object]:
        return {"file": str(self.file)} | (
            {"frame": int(self.shot.name), "seconds": self.shot.seconds} if self.shot else {}
        )

    def __str__(self) -> str:
        return f"{self.file}, frame {self.shot.name}" if self.shot else str(self.file)


def predict_files(
    bundle: Bundle, paths: list[Path], confidence: float | None, drawings: Path | None, runtime: RuntimeName | None
) -> Iterator[tuple[Item, Prediction | str]]:
    """Each item with its prediction, or with the reason why it has none."""
    files = [file for path in paths for file in _photos_at(path)]
    targets = _drawing_paths(files, drawings) if drawings else {}
    videos = any(map(_is_video, files))
    brief = not videos and len(files) < _PHOTOS_THAT_REPAY_CHOOSING
    # A photo on each core is quicker than all cores on each photo.
    threads = 1 if videos or len(files) > 1 else None
    predictor = fastest_predictor(bundle, threads, runtime or ("onnxruntime" if brief else None))

    def predict(item: Item) -> tuple[Item, Prediction | str]:
        if item.fault:
            return item, item.fault
        try:
            frame = item.shot.frame if item.shot else item.file.read_bytes()
            prediction = predictor.predict(frame, confidence)
        except (OSError, PhotoError) as error:
            return item, str(error)
        if target := targets.get(item.file):
            target = target.with_stem(f"{target.stem}-{int(item.shot.name):06}") if item.shot else target
            photo = decode(frame) if isinstance(frame, bytes) else frame
            draw(photo, prediction.detections, bundle.manifest.classes).save(target, quality=90)
        return item, prediction

    return thread_map(predict, (item for file in files for item in _items_in(file)))


def _is_video(path: Path) -> bool:
    return path.suffix.lower() in VIDEO_SUFFIXES


def _items_in(file: Path) -> Iterator[Item]:
    try:
        yield from (Item(file, shot) for shot in video_shots(file)) if _is_video(file) else [Item(file)]
    except InputError as error:
        yield Item(file, fault=str(error))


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
