from itertools import pairwise

import cv2
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from espalier.data.dataset import SPLITS, Dataset, box_table, image_table
from espalier.data.ledger import empty_ledger
from espalier.data.settings import DataSettings, SplitSettings
from espalier.data.splits.grouping import Grouping, group
from espalier.data.splits.links import Links
from espalier.data.splits.splitting import split
from espalier.stages import ingest
from espalier.stages import split as split_stage
from espalier_edge.errors import InputError
from helpers import kinds, read, texture, write_files

NO_PAIRS = np.empty((0, 2), int)


def split_rows(photos, pairs=(), ledger=None, supplied=None, labels=None, **settings):
    """Split photos that exist only as numbers, with given links."""
    rows = [(f"{n}.jpg", f"{n:04}", 9, 9, 0.5, 0.5, supplied[n] if supplied else "") for n in range(photos)]
    labels = labels or ["egg"] * photos
    dataset = Dataset(image_table(rows), box_table(labels, [np.float32([[0, 0, 5, 5]])] * photos), sorted(set(labels)))
    links = Links(photos)
    links.add_pairs(np.array(pairs, int).reshape(-1, 2))
    recorded = dataset.images["photo"].map((empty_ledger() if ledger is None else ledger).set_index("photo")["split"])
    known = dataset.images[["photo", "file"]].assign(recorded=recorded)
    return split(dataset, Grouping(known, links, NO_PAIRS, NO_PAIRS, NO_PAIRS), SplitSettings(**settings))


def splits_of(result):
    return result.dataset.images["split"].tolist()


def shares(result):
    return [splits_of(result).count(name) / len(splits_of(result)) for name in SPLITS]


@given(st.lists(st.tuples(st.integers(0, 59), st.integers(0, 59)), max_size=40), st.integers(0, 40))
def test_growing_data_never_leaks_and_never_moves_a_photo(pairs, known_early):
    first = split_rows(30, [pair for pair in pairs[:known_early] if max(pair) < 30])
    second = split_rows(60, pairs, first.ledger)
    before, after = splits_of(first), splits_of(second)
    for a, b in pairs:
        assert after[a] == after[b] or not {after[a], after[b]} <= set(SPLITS)
    for old, new in zip(before, after, strict=False):
        assert new == old or (new == "retired" and old != "train")
    assert splits_of(split_rows(60, pairs, second.ledger)) == after


def test_a_bridge_is_set_aside_and_a_proven_copy_retired():
    first = split_rows(20)
    train, val, test = (splits_of(first).index(name) for name in SPLITS)
    bridged = split_rows(21, [(20, train), (20, test)], first.ledger)
    assert splits_of(bridged) == [*splits_of(first), "aside"]
    copied = split_rows(20, [(train, val)], first.ledger)
    assert (splits_of(copied)[val], kinds(copied.findings)) == ("retired", ["retired"])


def test_shares_and_rare_classes_are_balanced():
    result = split_rows(400, labels=["egg"] * 380 + ["crack"] * 20, val=0.2, test=0.1)
    assert shares(result) == pytest.approx([0.7, 0.2, 0.1], abs=0.01)
    assert [result.dataset.part(name).box_counts()["crack"] for name in SPLITS] == [14, 4, 2]


def test_three_groups_fill_three_splits_and_the_shares_are_explained():
    result = split_rows(30, [(0, n) for n in range(28)])
    assert sorted(set(splits_of(result))) == sorted(SPLITS)
    assert "the largest of the 3 groups holds 93%" in result.findings[0].message


def test_a_clean_supplied_split_is_kept_and_a_leaking_one_mended():
    supplied = ["train"] * 50 + ["val"] * 25 + ["test"] * 25
    kept = split_rows(100, supplied=supplied)
    assert (splits_of(kept), kinds(kept.findings)) == (supplied, ["shares_missed"])
    mended = split_rows(100, [(0, 99)], supplied=supplied)
    assert [(finding.kind, finding.file) for finding in mended.findings] == [("leak", "99.jpg")]
    assert splits_of(mended)[1:50] == supplied[1:50]
    assert shares(mended) == pytest.approx([0.7, 0.15, 0.15], abs=0.09)
    assert shares(split_rows(100, supplied=["train"] * 80 + ["val"] * 20))[2] > 0.05


def split_photos(folder, photos, boxes=None, ledger=None, read_more=None, **settings):
    labels = {f"{name.rpartition('.')[0]}.txt": (boxes or {}).get(name, "0 .5 .5 .3 .3") for name in photos}
    reading, settings = read(write_files(folder, photos | labels)), SplitSettings(**settings)

    def read_photo(photo):
        return reading.read_photo(photo) if photo in reading.places else read_more(photo)

    result = split(
        reading.dataset,
        group(reading.dataset, empty_ledger() if ledger is None else ledger, read_photo, settings),
        settings,
    )
    return result, result.dataset.images.set_index("file"), reading


def turned(pixels, degrees, scale=1.0):
    return cv2.warpAffine(pixels, cv2.getRotationMatrix2D((160, 120), degrees, scale), (320, 240))


COPIES = {
    "saved again": lambda pixels: cv2.imdecode(cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, 40])[1], 1),
    "shrunk": lambda pixels: cv2.resize(pixels, (200, 150), interpolation=cv2.INTER_AREA),
    "stretched": lambda pixels: cv2.resize(pixels, (300, 300)),
    "mirrored": lambda pixels: pixels[:, ::-1],
    "quarter turn": np.rot90,
    "flipped and turned": lambda pixels: turned(pixels[::-1], 14),
    "darker": lambda pixels: pixels // 2,
    "zoomed": lambda pixels: turned(pixels, 0, 1.12),
    "shifted": lambda pixels: np.roll(pixels, (30, 70), (0, 1)),
}


@pytest.mark.parametrize("change", COPIES.values(), ids=COPIES)
def test_copies_are_found_by_their_pixels(tmp_path, change):
    originals = [texture(seed, 320, 240) for seed in range(12)]
    photos = {f"{n}.jpg": pixels for n, pixels in enumerate([*originals, *map(change, originals)])}
    _, images, _ = split_photos(tmp_path, photos)
    assert [images["group"][f"{n}.jpg"] for n in range(12)] == [images["group"][f"{n + 12}.jpg"] for n in range(12)]
    assert images["group"].nunique() == 12


def test_names_join_the_tiles_that_pixels_cannot(tmp_path):
    scenes = [texture(seed, 1100, 256) for seed in range(8)]
    photos = {f"IMG_{n}_{x}.jpg": scene[:, x : x + 256] for n, scene in enumerate(scenes) for x in (0, 170, 340, 800)}
    _, images, _ = split_photos(tmp_path / "named", photos)
    assert images["group"].nunique() == 8
    assert images["group"].groupby(lambda file: file.split("_")[1]).nunique().max() == 1
    _, images, _ = split_photos(tmp_path / "numbered", {f"{n}.jpg": tile for n, tile in enumerate(photos.values())})
    assert images["group"].nunique() == 16


def belt_frame(random, places):
    frame, rows = texture(0, 320, 240) + random.integers(3, size=(240, 320, 3), dtype=np.uint8), []
    for x, y in places:
        cv2.circle(frame, (int(x), int(y)), 7, (int(random.integers(215, 255)), 230, 200), -1)
        rows.append(f"0 {x / 320} {y / 240} {14 / 320} {14 / 240}")
    return frame, "\n".join(rows)


@pytest.mark.parametrize("in_cups", [False, True])
def test_a_fixed_camera_does_not_collapse(tmp_path, in_cups):
    random = np.random.default_rng(0)
    cups = np.array([(x, y) for x in (80, 160, 240) for y in (80, 160)])
    frames = {
        f"frame_{n}.jpg": belt_frame(
            random, cups + random.integers(-2, 3, (6, 2)) if in_cups else random.integers(20, 220, (3, 2))
        )
        for n in range(120)
    }
    result, images, _ = split_photos(
        tmp_path,
        {name: frame for name, (frame, _) in frames.items()},
        {name: rows for name, (_, rows) in frames.items()},
    )
    assert shares(result) == pytest.approx([0.7, 0.15, 0.15], abs=0.1)
    assert images["group"].nunique() >= (10 if in_cups else 110)


def test_a_moving_belt_is_cut_into_stretches_that_do_not_touch(tmp_path):
    belt = texture(0, 160 * 120 + 256, 256)
    result, images, _ = split_photos(tmp_path, {f"{n:03}.jpg": belt[:, 160 * n : 160 * n + 256] for n in range(120)})
    assert set(SPLITS) <= set(splits_of(result))
    order = images["split"].sort_index().tolist()
    assert all(a == b or "aside" in (a, b) for a, b in pairwise(order))


def test_a_copy_of_a_photo_that_has_left_the_data_follows_it(tmp_path):
    originals = {f"{n}.jpg": texture(n, 320, 240) for n in range(20)}
    first, before, reading = split_photos(tmp_path / "may", originals)
    exported_again = {f"new-{name}": pixels[:, ::-1] for name, pixels in originals.items()}
    _, after, _ = split_photos(
        tmp_path / "june", exported_again, ledger=first.ledger, read_more=reading.read_photo, seed=5
    )
    pd.testing.assert_series_equal(after["split"].rename(lambda file: file[4:]), before["split"])


def test_a_users_key(tmp_path):
    photos = {f"lot{n % 5}/{n}.jpg": n for n in range(20)}
    _, images, _ = split_photos(tmp_path, photos, group_pattern=r"lot(\d+)/")
    assert images["group"].nunique() == 5
    with pytest.raises(InputError, match="matches no photo"):
        split_photos(tmp_path, photos, group_pattern="day")


def test_copies_stay_together_however_many_there_are(tmp_path):
    original = texture(99, 320, 240)
    variants = [original, original[:, ::-1], COPIES["shrunk"](original)]
    photos = {f"copy{n}.jpg": cv2.add(variants[n % 3], (n, n, n, 0)) // 2 for n in range(45)}
    photos |= {f"{n}.jpg": texture(n, 320, 240) for n in range(20)} | {"copy-turned.jpg": turned(original, 14)}
    _, images, _ = split_photos(tmp_path, photos)
    assert images.drop("copy-turned.jpg").filter(like="copy", axis=0)["group"].nunique() == 1
    assert len(set(images.filter(like="copy", axis=0)["split"]) - {"aside"}) == 1


def test_a_refused_split_retires_nothing(tmp_path):
    files = {
        f"lot1_{n}.{suffix}": content for n in range(20) for suffix, content in (("jpg", n), ("txt", "0 .5 .5 .3 .3"))
    }
    folders = {
        name: tmp_path / name for name in ("tables", "photos", "history", "version", "train_set", "val_set", "test_set")
    }
    ingest.run(DataSettings(source=str(write_files(tmp_path / "data", files))), folders["tables"], folders["photos"])
    sizes = []
    for pattern in (None, r"lot\d", None):
        split_stage.run(SplitSettings(group_pattern=pattern), **folders)
        sizes.append(len(Dataset.load(folders["test_set"]).images))
    assert sizes == [3, 0, 3]
