import json

import cv2
import numpy as np
import pytest
import yaml
from PIL import Image
from pycocotools.coco import COCO

from espalier.data.examination import examine
from espalier.data.ledger import History, empty_ledger
from espalier.data.photo_store import PhotoStore
from espalier.data.settings import CheckSettings, DataSettings, SplitSettings
from espalier.data.sources.opening import open_source
from espalier.data.writing import write_dataset
from espalier.models.settings import ModelSettings
from espalier_edge.photos import decode
from helpers import boxes_of, espalier, kinds, read, texture, write_files

ROW = "0 .5 .5 .3 .3\n"


def healthy(seeds, change=lambda pixels: pixels, rows=ROW):
    photos = {f"{n}.jpg": change(texture(n, 256, 192)) for n in seeds}
    return photos | {f"{n}.txt": rows for n in seeds} | {"classes.txt": "egg\nno"}


def examined(folder, past=None, model=None, **checks):
    sources = [open_source(str(folder))]
    return examine(sources, DataSettings(), SplitSettings(), CheckSettings(**checks), model or ModelSettings(), past)


def test_healthy_data_has_no_findings(tmp_path):
    assert examined(write_files(tmp_path, healthy(range(30)))).findings == []


def test_each_fault_is_found_and_strictness_makes_it_an_error(tmp_path):
    files = healthy(range(60))
    files["0.jpg"] = cv2.GaussianBlur(files["0.jpg"], (0, 0), 5)
    files["1.jpg"] = files["1.jpg"] // 20
    files["2.txt"] = "1 .5 .5 .005 .005"
    files |= {
        "twin.jpg": files["3.jpg"],
        "twin.txt": "0 .2 .2 .3 .3",
        "flip.jpg": files["4.jpg"][::-1],
        "flip.txt": ROW * 0,
    }
    found = {(finding.kind, finding.file) for finding in examined(write_files(tmp_path, files)).findings}
    assert found == {
        ("blurred", "0.jpg"),
        ("exposure", "1.jpg"),
        ("conflicting_labels", "twin.jpg"),
        ("conflicting_labels", "flip.jpg"),
        ("class_not_covered", ""),
        ("imbalance", ""),
        ("tiny_boxes", ""),
    }
    strict = examined(tmp_path, model=ModelSettings(size=2048), strict=True, max_imbalance=100).findings
    assert {finding.severity for finding in strict} == {"error"}
    assert not {"imbalance", "tiny_boxes"} & set(kinds(strict))


@pytest.mark.parametrize(("dimmed", "expected"), [(1, []), (2, ["drift"])])
def test_drift_from_the_previous_version(tmp_path, dimmed, expected):
    data = write_files(tmp_path / "data", healthy(range(60)))
    history = History(tmp_path / "history")
    history.record("main", empty_ledger(), examined(data).dataset)
    write_files(data, healthy(range(60, 120), lambda pixels: pixels // dimmed))
    findings = examined(data, (history, PhotoStore(tmp_path / "photos"))).findings
    assert kinds(findings)[:1] == expected
    assert all("in brightness" in finding.message for finding in findings[:1])


@pytest.mark.parametrize(("relabelled", "expected"), [(False, ["info"]), (True, [])])
def test_a_new_class_is_pointed_out_until_earlier_photos_have_it(tmp_path, relabelled, expected):
    data = write_files(tmp_path / "data", healthy(range(10)))
    history = History(tmp_path / "history")
    history.record("main", empty_ledger(), examined(data).dataset)
    write_files(data, healthy(range(10 - relabelled, 20), rows=ROW + "1 .2 .2 .2 .2"))
    findings = examined(data, (history, PhotoStore(tmp_path / "photos")), strict=True).findings
    about_it = [finding for finding in findings if finding.kind == "new_class"]
    assert [finding.severity for finding in about_it] == expected
    assert all("'no' is new, and none of the 10 earlier" in finding.message for finding in about_it)


def test_check_answers_in_json_and_never_from_stale_labels(tmp_path):
    write_files(tmp_path, healthy(range(10)))
    first = json.loads(espalier("check", tmp_path, "--json").stdout)
    assert (first["images"], first["boxes"], first["classes"]) == (10, 10, {"egg": 10})
    assert json.loads(espalier("check", tmp_path, "--json").stdout) == first

    write_files(tmp_path, {f"{n}.txt": ROW + "0 9 9 1 1" for n in range(5)})
    done = espalier("check", tmp_path, "--json", status=2)
    findings = json.loads(done.stdout)["findings"]
    assert (findings[0]["file"], findings[0]["line"], findings[0]["severity"]) == (
        str(tmp_path / "0.txt"),
        2,
        "warning",
    )
    assert "33% of the boxes were left out" in done.stderr


@pytest.fixture
def awkward(tmp_path):
    """Namesakes in two folders, a class that YAML 1.1 takes for false, and a photo that EXIF turns."""
    files = {f"{lot}/{n}.jpg": 10 * len(lot) + n for lot in ("a", "bb") for n in range(6)}
    write_files(tmp_path / "data", files | {name[:-3] + "txt": "1 .3 .4 .2 .3\n" + ROW for name in files})
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(texture(99)).save(tmp_path / "data/a/0.jpg", exif=exif)
    return write_files(tmp_path / "data", {"classes.txt": "dañado <b>\nno"})


@pytest.mark.parametrize("to", ["coco", "yolo", "voc"])
def test_what_is_written_reads_back_the_same(awkward, tmp_path, to):
    before = examined(awkward)
    write_dataset(before.dataset, before.reading.read_photo, tmp_path / "out", to, upright=False)
    after = read(tmp_path / "out")

    def by_photo(images, column, reading):
        return dict(zip(images["photo"], zip(images[column], boxes_of(reading).values(), strict=True), strict=True))

    assert by_photo(after.dataset.images, "supplied_split", after) == by_photo(
        before.dataset.images, "split", before.reading
    )
    assert after.findings == []
    if to == "yolo":
        assert yaml.safe_load((tmp_path / "out/data.yaml").read_bytes())["names"] == {0: "dañado <b>", 1: "no"}


def test_convert_writes_upright_photos_and_coco_from_one(awkward, tmp_path):
    out = tmp_path / "out"
    espalier("convert", awkward, out, "--to", "coco")
    sets = [COCO(out / f"{split}.json") for split in ("train", "val", "test")]
    images = [image for part in sets for image in part.imgs.values()]
    assert sorted(image["file_name"].rpartition("/")[2] for image in images) == sorted(
        [f"{n}.jpg" for n in range(6)] * 2
    )
    for image in images:
        assert Image.open(out / image["file_name"]).size == (image["width"], image["height"])
    (turned,) = (image for image in images if image["width"] == 64)
    original = decode((awkward / "a/0.jpg").read_bytes()).pixels
    assert np.abs(np.asarray(Image.open(out / turned["file_name"]), int) - original).mean() < 6
    assert [min(ids) for ids in (sets[0].cats, sets[0].anns)] == [1, 1]

    assert "already holds something" in espalier("convert", awkward, out, status=2).stderr
    assert "never written to" in espalier("convert", awkward, awkward / "out", status=2).stderr
