import json
import os
import subprocess
import sysconfig
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from espalier.data.ingest.reading import read_sources
from espalier.data.settings import DataSettings
from espalier.data.sources.opening import open_source
from espalier_edge.bundle import Bundle

CHECKOUT = Path(__file__).parents[1]
SHARED_DATA = Path(os.environ.get("ESPALIER_TEST_DATA", CHECKOUT.parent / "shared" / "data"))
QUICK = ("-S", "train.batch=8", "-S", "train.device=cpu")
LEAN = (*QUICK, "-S", "runtimes=[]", "-S", "int8.enabled=false", "-S", "report.heatmaps=false")
SMALL = (
    *("-S", "recipes=[espalier]", "-S", "model.size=160"),
    *("-S", "variants.espalier.detector={width: 24, depth: 1, strides: [8], coarsest: 16}"),
)


def activated():
    return os.environ | {"PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])}


def command(*arguments, cwd=None, status=0, feed=None):
    done = subprocess.run(list(map(str, arguments)), cwd=cwd, env=activated(), capture_output=True, input=feed)
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert done.returncode == status, done.stdout + done.stderr
    return done


def espalier(*arguments, **options):
    return command("espalier", *arguments, **options)


def altered(bundle, folder, files=None, **changes):
    return Bundle.write(folder / "altered", bundle.manifest.model_copy(update=changes), files or bundle.contents())


def texture(seed, width=96, height=64):
    """A smooth random picture, unlike that of any other seed."""
    random = np.random.default_rng(seed)
    layers = [
        cv2.resize(
            random.standard_normal((height // grain + 2, width // grain + 2, 3)),
            (width, height),
            interpolation=cv2.INTER_CUBIC,
        )
        for grain in (6, 16)
    ]
    return (128 + 30 * sum(layers)).clip(0, 255).astype(np.uint8)


def write_files(root, files):
    """A number is the seed of a photo, an array is a photo, and a dict or a list is JSON."""
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, int | np.ndarray):
            Image.fromarray(texture(content) if isinstance(content, int) else content).save(path, quality=92)
        elif isinstance(content, dict | list):
            path.write_text(json.dumps(content))
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return root


def read(*locations, **settings):
    return read_sources([open_source(str(location)) for location in locations], DataSettings(**settings))


def boxes_of(reading):
    """For each file, its boxes as (label, x1, y1, x2, y2) in whole pixels."""
    dataset = reading.dataset
    found = {file: [] for file in dataset.images["file"]}
    for image, label, *corners in dataset.boxes.itertuples(index=False):
        found[dataset.images["file"][image]].append((label, *map(round, corners)))
    return found


def kinds(findings):
    return [finding.kind for finding in findings]


def voc(*objects, size=(96, 64)):
    items = "".join(
        f"<object><name>{name}</name><bndbox><xmin>{x1}</xmin><ymin>{y1}</ymin>"
        f"<xmax>{x2}</xmax><ymax>{y2}</ymax></bndbox></object>\n"
        for name, x1, y1, x2, y2 in objects
    )
    return f"<annotation><size><width>{size[0]}</width><height>{size[1]}</height></size>\n{items}</annotation>"


def coco(photos, categories, size=(96, 64)):
    """`photos` maps each file name to its (category id, x, y, width, height) rows."""
    return {
        "images": [{"id": n, "file_name": name, "width": size[0], "height": size[1]} for n, name in enumerate(photos)],
        "annotations": [
            {"id": 100 * n + m, "image_id": n, "category_id": category, "bbox": box}
            for n, rows in enumerate(photos.values())
            for m, (category, *box) in enumerate(rows)
        ],
        "categories": [{"id": number, "name": name} for number, name in categories.items()],
    }
