"""A picture of one real training batch, with its labels."""

import numpy as np
import torch
from PIL import Image

from espalier.drawing import draw_labels
from espalier.training.batches import BatchPlanner, render
from espalier.training.images import Images
from espalier.training.settings import AugmentSettings

SHOWN = 16
_COLUMNS = 4
_GAP = 6


def contact_sheet(images: Images, classes: list[str], settings: AugmentSettings) -> Image.Image:
    plan, cells = BatchPlanner(images, settings, SHOWN, seed=0).plan(0, mosaic=True)
    batch = (render(torch.from_numpy(images.read(cells)), plan).permute(0, 2, 3, 1) * 255).round().byte().numpy()
    width, height = images.width + _GAP, images.height + _GAP
    sheet = Image.new("RGB", (_COLUMNS * width - _GAP, SHOWN // _COLUMNS * height - _GAP), "white")
    for n, (pixels, xyxy, class_ids) in enumerate(zip(batch, plan.xyxy.numpy(), plan.class_ids.numpy(), strict=True)):
        (used,) = np.nonzero(class_ids >= 0)
        labels = [(class_ids[place], classes[class_ids[place]], xyxy[:, place]) for place in used]
        sheet.paste(draw_labels(pixels, labels), (n % _COLUMNS * width, n // _COLUMNS * height))
    return sheet
