"""Cuts the sparse model to its target, and trains it to recover."""

import math
import shutil
import tempfile
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from espalier.compression.pruning import prune
from espalier.data.dataset import Dataset
from espalier.data.examples import spread
from espalier.data.photo_store import PhotoStore
from espalier.models.checkpoint import Checkpoint
from espalier.models.detector import as_input
from espalier.outcome import MODEL
from espalier.stages.course import Course
from espalier.stages.fitting import Job, Pupil
from espalier.training.images import decode_images
from espalier_edge.views import Framing

# Refitting holds every layer's maps of these at once, in about a gigabyte.
_REFITTING_PIXELS = 32 * 320 * 320


def run(prune_course: Path, sparse: Path, photos: Path, train_set: Path, pruned: Path, **shared: Any) -> None:
    course, whole = Course.load(prune_course), Checkpoint.load(sparse / MODEL / "checkpoint")
    assert course.pruning
    framing = course.spec.framing
    narrow = prune(whole.detector, course.pruning, framing.width, framing.height, _sample(train_set, photos, framing))
    with tempfile.TemporaryDirectory() as scratch:
        start = shutil.copytree(sparse / MODEL, Path(scratch, MODEL))
        Checkpoint(narrow, whole.classes).save(start / "checkpoint")
        pupils = {MODEL: Pupil(start=start)}
        Job(course=course, pupils=pupils, output=pruned, photos=photos, train_set=train_set, **shared).run()


def _sample(train_set: Path, photos: Path, framing: Framing) -> Tensor:
    count = math.ceil(_REFITTING_PIXELS / (framing.width * framing.height))
    images = decode_images(spread(Dataset.load(train_set).examples(PhotoStore(photos).read), count), framing)
    return as_input(torch.from_numpy(images.read(spread(range(len(images)), count))))
