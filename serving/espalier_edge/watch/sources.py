"""Frames from a camera, a stream, a video or a folder."""

import os
import re
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal

from espalier_edge.errors import InputError
from espalier_edge.photos import PHOTO_SUFFIXES, Photo
from espalier_edge.predictor import Frame

VIDEO_SUFFIXES = frozenset({".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm", ".mpg", ".mpeg", ".ts", ".mjpeg"})

_STREAM_TIMEOUT_MS = 10_000
_SECONDS_TO_RECONNECT = (0.5, 1, 2, 5, 10)
_SECONDS_BETWEEN_LISTINGS = 0.5
_SECONDS_TO_SETTLE = 1


@dataclass(frozen=True)
class Shot:
    name: str
    frame: Frame
    seconds: float  # on the source's own clock


Signal = Literal["source_lost", "source_back"]


def is_live(source: str) -> bool:
    return bool(re.match(r"\d+$|/dev/|\w+://", source)) and not Path(source).is_dir()


def without_secrets(source: str) -> str:
    """Cameras' addresses hold passwords: before the host, in the path or in the query."""
    masked = re.sub(
        r"(?i)((?:pass|pwd|pw|token|key|auth|secret|sig)\w*[=:])[^&/]*", r"\1***", re.sub(r"//.*@", "//", source)
    )
    return masked if "://" in source else source


def require_usable(source: str) -> None:
    if not (is_live(source) or Path(source).exists()):
        raise InputError(f"{source} does not exist. Name a camera's number, a stream's address, a video or a folder.")
    if not (Path(source).is_dir() or find_spec("cv2")):
        raise InputError("Cameras and videos need OpenCV. Install espalier-edge with its `video` extra.")


def _capture(source: str) -> Any:
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")  # its complaints quote the address, password and all
    import cv2

    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    if is_live(source) and "://" not in source:
        return cv2.VideoCapture(int(source)) if source.isdigit() else cv2.VideoCapture(source)
    timeouts = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, _STREAM_TIMEOUT_MS, cv2.CAP_PROP_READ_TIMEOUT_MSEC, _STREAM_TIMEOUT_MS]
    return cv2.VideoCapture(source, cv2.CAP_FFMPEG, timeouts)


def _retrieved(capture: Any) -> Photo | None:
    import cv2

    done, pixels = capture.retrieve()
    return Photo.from_pixels(cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB)) if done else None


def video_shots(path: Path, every_seconds: float = 0) -> Iterator[Shot]:
    """Named by their numbers, from 0."""
    import cv2

    capture, number, due = _capture(str(path.resolve())), 0, 0.0
    try:
        while capture.grab():
            seconds = round(capture.get(cv2.CAP_PROP_POS_MSEC) / 1000, 3)
            if (seconds >= due or not every_seconds) and (photo := _retrieved(capture)):
                due = seconds + every_seconds
                yield Shot(str(number), photo, seconds)
            number += 1
    finally:
        capture.release()
    if not number:
        raise InputError(f"{path} is not a video that can be read. Save it as MP4.")


def live_shots(source: str, every_seconds: float, stop: threading.Event) -> Iterator[Shot | Signal]:
    """Always the newest frame: a thread keeps draining the camera, which would otherwise hand over stale ones."""
    changed = threading.Condition()
    signals: list[Signal] = []
    newest: list[Shot] = []
    done = threading.Event()

    def drain() -> None:
        failures, due = 0, 0.0
        while not done.is_set():
            capture = _capture(source)
            while not done.is_set() and capture.grab():
                photo = _retrieved(capture) if (now := time.monotonic()) >= due else None
                with changed:
                    signals.extend(["source_back"] if failures else [])
                    failures = 0
                    if photo:
                        newest[:], due = [Shot("", photo, now)], now + every_seconds
                    changed.notify()
            capture.release()
            with changed:
                signals.extend([] if failures or done.is_set() else ["source_lost"])
                changed.notify()
            done.wait(_SECONDS_TO_RECONNECT[min(failures, len(_SECONDS_TO_RECONNECT) - 1)])
            failures += 1

    thread = threading.Thread(target=drain, daemon=True)
    thread.start()
    try:
        while not stop.is_set():
            with changed:
                changed.wait_for(lambda: signals or newest, timeout=0.2)
                waiting: list[Shot | Signal] = [*signals, *newest]
                signals.clear()
                newest.clear()
            yield from waiting
    finally:
        done.set()
        thread.join(1)  # ending the process in the middle of a grab can crash it


def folder_shots(folder: Path, every_seconds: float, stop: threading.Event, memory: Path | None) -> Iterator[Shot]:
    """Each photo once, as it arrives, even across restarts. With no `memory`: those that are there, and no more."""
    if not memory:
        yield from (Shot(name, (folder / name).read_bytes(), 0) for name in _stamps(folder))
        return
    place = str(folder.resolve())
    with closing(sqlite3.connect(memory, autocommit=True)) as database:
        database.execute("CREATE TABLE IF NOT EXISTS seen (folder, name, stamp, PRIMARY KEY (folder, name))")
        seen = dict(database.execute("SELECT name, stamp FROM seen WHERE folder = ?", (place,)))
        while not stop.is_set():
            stamps = _stamps(folder)
            for name, stamp in stamps.items():
                # A file that has just changed may still be being written.
                if seen.get(name) != stamp and abs(time.time() - stamp) > _SECONDS_TO_SETTLE and not stop.is_set():
                    with suppress(OSError):
                        yield Shot(name, (folder / name).read_bytes(), 0)
                        seen[name] = stamp
                    with suppress(sqlite3.OperationalError):  # a full disk costs only a repeat after a restart
                        database.execute("REPLACE INTO seen VALUES (?, ?, ?)", (place, name, seen.get(name)))
            for name in seen.keys() - stamps.keys() if stamps else ():
                del seen[name]
                with suppress(sqlite3.OperationalError):
                    database.execute("DELETE FROM seen WHERE folder = ? AND name = ?", (place, name))
            stop.wait(every_seconds or _SECONDS_BETWEEN_LISTINGS)


def _stamps(folder: Path) -> dict[str, float]:
    """Each photo's change time, oldest first. Copying tools restore the modification time, but cannot this one."""
    stamps = {}
    for path in folder.rglob("*"):
        name = path.relative_to(folder)
        if path.suffix.lower() in PHOTO_SUFFIXES and not any(part.startswith(".") for part in name.parts):
            with suppress(FileNotFoundError):
                stamps[name.as_posix()] = path.stat().st_ctime
    return dict(sorted(stamps.items(), key=lambda item: item[::-1]))
