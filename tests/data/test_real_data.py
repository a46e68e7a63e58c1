"""The public data sets, with the counts that their makers' files hold."""

import shutil

import pandas as pd
import pytest

from espalier.data.dataset import SPLITS
from espalier.data.ledger import empty_ledger
from espalier.data.settings import SplitSettings
from espalier.data.splits.grouping import group
from espalier.data.splits.splitting import split
from helpers import kinds, read, texture, write_files


@pytest.mark.parametrize(
    ("name", "photos", "boxes", "dropped"),
    [
        ("apples", 373, 2927, (3, 0)),
        ("bccd", 364, 4888, (0, 2)),
        ("tomatoes", 72, 1271, (0, 0)),
        ("maize-kernels", 1630, 5849, (0, 0)),
        ("crop-weed", 651, 1015, (0, 0)),
        ("egg-candling", 2018, 3747, (0, 0)),
        ("exports/yolo-polygons", 8, 35, (0, 0)),
        ("exports/roboflow-coco", 9, 51, (0, 0)),
        ("exports/cvat-xml/task", 4, 25, (0, 0)),
        ("exports/cvat-xml/project", 6, 12, (0, 3)),
        ("exports/labelme-json", 4, 25, (0, 0)),
    ],
)
def test_counts(real_data, name, photos, boxes, dropped):
    reading = read(real_data / name)
    reported = kinds(reading.findings)
    dropped_boxes = sum(map(reported.count, ("box_without_area", "not_a_box", "box_repeated")))
    assert (reported.count("unlabelled"), dropped_boxes) == dropped
    assert (len(reading.dataset.images), len(reading.dataset.boxes)) == (photos - dropped[0], boxes - dropped[1])


def test_cvat_tracks(real_data):
    reading = read(real_data / "exports/cvat-xml/video")
    assert (len(reading.dataset.images), reading.dataset.box_counts()) == (3, {"II": 2})
    assert sorted(kinds(reading.findings)) == ["not_a_box", "outlines", "outside_frame"]


@pytest.mark.parametrize(("export", "regions"), [("data", 4), ("data_obb", 25), ("data_polygons", 1)])
def test_label_studio_with_stand_in_photos(real_data, tmp_path, export, regions):
    tasks = pd.read_json(shutil.copy(real_data / f"exports/label-studio-json/{export}.json", tmp_path))
    for data, annotations in zip(tasks["data"], tasks["annotations"], strict=True):
        first = annotations[0]["result"][0]
        stand_in = texture(0, first["original_width"] // 4, first["original_height"] // 4)
        write_files(tmp_path, {data["image"].rpartition("/")[2] + ".jpg": stand_in})
    assert len(read(tmp_path).dataset.boxes) == regions


@pytest.mark.parametrize("name", ["apples", "maize-kernels", "crop-weed", "egg-candling", "bccd", "tomatoes"])
def test_no_source_photo_crosses_splits(real_data, name):
    reading, settings = read(real_data / name), SplitSettings()
    result = split(reading.dataset, group(reading.dataset, empty_ledger(), reading.read_photo, settings), settings)
    images = result.dataset.images
    base = images["file"].str.rpartition("/")[2]
    sources = {
        "apples": lambda: base.str.rpartition("_")[0],
        "maize-kernels": lambda: base.str[:13],
        "crop-weed": lambda: images["file"].map(
            pd.read_table(real_data / name / "copy-groups.tsv", index_col=0)["group"]
        ),
        "egg-candling": lambda: base.str.partition(".rf.")[0],
        "bccd": lambda: base.str.replace("00038", "00037"),
        "tomatoes": lambda: base,
    }[name]()
    assert sources.notna().all()
    assert images.groupby(sources)["group"].nunique().max() == 1
    assert images.groupby("group")["split"].nunique().max() == 1
    assert [(images["split"] == part).mean() for part in SPLITS] == pytest.approx(settings.shares, abs=0.1)
