"""Makes extra photos from the training split alone, and a contact sheet of what the model will see."""

import hashlib
import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from espalier.data.dataset import Dataset, box_table
from espalier.data.enrichment import Sample, altered, pasted, photos_to_copy, small_boxes
from espalier.data.examples import Example, spread
from espalier.data.photo_store import PhotoStore
from espalier.models.framing import framing_for
from espalier.models.settings import ModelSettings
from espalier.parallel import thread_map
from espalier.training.contact_sheet import SHOWN, contact_sheet
from espalier.training.images import decode_images
from espalier.training.settings import AugmentSettings
from espalier_edge.photos import decode, encode
from espalier_edge.views import Framing

Change = Callable[[Sample, AugmentSettings, np.random.Generator], Sample]


def run(
    augment: AugmentSettings, model: ModelSettings, photos: Path, train_set: Path, extra_set: Path, preview: Path
) -> None:
    dataset = Dataset.load(train_set)
    examples = dataset.examples(PhotoStore(photos).read)
    framing = framing_for(model, examples)

    jobs: list[tuple[int, Change]] = [
        (photo, altered) for photo in photos_to_copy(examples, len(dataset.classes), augment.balance)
    ]
    if augment.paste:
        eligible = [n for n, e in enumerate(examples) if len(small_boxes(e.xyxy, e.width, e.height))]
        chosen = np.random.default_rng(0).permutation(eligible)[: math.ceil(augment.paste * len(eligible))]
        jobs += [(photo, pasted) for photo in chosen.tolist()]

    def make(number: int) -> tuple[bytes, Example]:
        photo, change = jobs[number]
        return _changed(examples[photo], framing, lambda sample: change(sample, augment, np.random.default_rng(number)))

    made: list[tuple[str, Example]] = []

    def encoded() -> Iterator[tuple[str, bytes]]:
        for data, example in thread_map(make, range(len(jobs))):
            made.append((hashlib.sha256(data).hexdigest(), example))
            yield made[-1][0], data

    store = PhotoStore(extra_set)
    store.add(encoded())
    images = dataset.images.iloc[[photo for photo, _ in jobs]][["file"]].assign(
        photo=[photo for photo, _ in made],
        width=[example.width for _, example in made],
        height=[example.height for _, example in made],
    )
    labels = [dataset.classes[class_id] for _, example in made for class_id in example.class_ids]
    extras = replace(dataset, images=images, boxes=box_table(labels, [example.xyxy for _, example in made]))
    extras.save(extra_set)

    shown = spread([*examples, *extras.examples(store.read)], 2 * SHOWN)
    contact_sheet(decode_images(shown, framing), dataset.classes, augment).save(preview / "contact-sheet.png")


def _changed(example: Example, framing: Framing, change: Callable[[Sample], Sample]) -> tuple[bytes, Example]:
    # Tiles are measured in the photo's own pixels, so a photo to be tiled keeps its size.
    photo = decode(example.read()) if framing.tiling else framing.decode(example.read())
    reduction = np.float32(photo.pixels.shape[1] / photo.width)
    pixels, xyxy, class_ids = change(Sample(photo.pixels, example.xyxy * reduction, example.class_ids))
    height, width, _ = pixels.shape
    return encode(pixels), replace(example, width=width, height=height, xyxy=xyxy, class_ids=class_ids)
