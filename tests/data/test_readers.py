import base64
import unicodedata

import pytest
from PIL import Image

from espalier_edge.photos import encode
from helpers import boxes_of, coco, kinds, read, texture, voc, write_files

ROW = "0 0.25 0.5 0.25 0.5\n"
BOX = (12, 16, 36, 48)


def studio_task(image, *values, **annotation):
    results = [{"id": str(n), "original_width": 96, "original_height": 64, "value": v} for n, v in enumerate(values)]
    return {"data": {"image": image}, "annotations": [{"result": results, **annotation}]}


STUDIO_BOX = {"x": 12.5, "y": 25, "width": 25, "height": 50, "rectanglelabels": ["egg"]}
LABELME = {
    "imagePath": "..\\a.jpg",
    "shapes": [{"label": "egg", "shape_type": "rectangle", "points": [[36, 16], [12, 48]]}],
}
CVAT = '<annotations><image name="a.jpg" width="96" height="64">\n{}\n</image></annotations>'


@pytest.mark.parametrize(
    "labels",
    [
        {"labels/a.txt": ROW, "classes.txt": "egg\n"},
        {"images/a.txt": ROW, "images/classes.txt": "\ufeffegg\r\n\r\n"},
        {"labels/a.txt": ROW, "obj.names": "egg"},
        {"labels/a.txt": ROW, "classes.txt": '"egg",\n"dirt",\n,\n'},
        {"labels/a.txt": ROW, "data.yaml": "train: ../train/images\nnames: {0: egg}"},
        {"labels/a.txt": "\ufeff\r\n0.0\t0.25  0.5 2.5e-1 .5 \r\n\r\n", "data.yaml": "names: [egg]"},
        {"labels/a.txt": "0 0,25 0,5 0,25 0,5", "classes.txt": "egg"},
        {"labels/a.txt": "0,0.25,0.5,0.25,0.5", "classes.txt": "egg"},
        {"labels/a.txt": "0 .125 .25 .375 .25 .25 .75", "classes.txt": "egg"},
        {"labels/a.txt": ROW[:-1] + " .2 .5 2 .3 .5 2", "data.yaml": "names: [egg]\nkpt_shape: [2, 3]"},
        {"Annotations/a.xml": voc(("egg", *BOX))},
        {"Annotations/a.xml": voc((" egg ", "12.0", 16, 36, 48), size=(0, 0)).encode("utf-16")},
        {"set.json": coco({"a.jpg": [(0, 12, 16, 24, 32)]}, {0: "egg"})},
        {"set.json": coco({"C:\\old\\a.JPG": [(7, 12, 16, 24, 32)]}, {0: "parent", 7: "egg"})},
        {"annotations.xml": CVAT.format('<box label="egg" xtl="12" ytl="16" xbr="36" ybr="48"/><tag label="ok"/>')},
        {"annotations.xml": CVAT.format('<box label="egg" xtl="8" ytl="20" xbr="40" ybr="44" rotation="90"/>')},
        {"annotations.xml": CVAT.format('<ellipse label="egg" cx="24" cy="32" rx="12" ry="16"/>')},
        {"export.json": [studio_task("/data/upload/3/0a1b2c3d-a.jpg", STUDIO_BOX)]},
        {"export.json": [studio_task("/data/local-files/?d=lot%201/a.jpg", STUDIO_BOX)]},
        {
            "export.json": [
                studio_task("a.jpg", STUDIO_BOX | {"x": 37.5, "width": 100 / 3, "height": 37.5, "rotation": 90})
            ]
        },
        {
            "export.json": [
                {
                    "annotation_id": 1,
                    "image": "a.jpg",
                    "label": [STUDIO_BOX | {"original_width": 96, "original_height": 64}],
                }
            ]
        },
        {"json/a.json": LABELME},
        {"json/renamed.json": LABELME},
        {"labels/a.txt": ROW, "Annotations/a.xml": voc(("egg", *BOX))},
    ],
)
def test_every_way_to_write_one_box(tmp_path, labels):
    reading = read(write_files(tmp_path, {"images/a.jpg": 0, "README.txt": "Eggs", "__MACOSX/._a.jpg": b"x", **labels}))
    assert boxes_of(reading) == {"images/a.jpg": [("egg", *BOX)]}
    assert [finding for finding in reading.findings if finding.severity != "info"] == []


def test_names_as_people_have_them(tmp_path):
    decomposed = unicodedata.normalize("NFD", "Œuf é 1.2.PNG")
    files = {decomposed: 0, "Œuf é 1.2.txt": ROW, "data.yaml": "names: [no]"}
    assert boxes_of(read(write_files(tmp_path, files))) == {decomposed: [("no", *BOX)]}


def test_a_photo_inside_its_labelme_file(tmp_path):
    circle = {"label": "egg", "shape_type": "circle", "points": [[40, 30], [46, 38]]}
    document = LABELME | {"imageData": base64.b64encode(encode(texture(0))).decode(), "shapes": [circle]}
    reading = read(write_files(tmp_path, {"a.json": document}))
    assert boxes_of(reading) == {"a.json": [("egg", 30, 20, 50, 40)]}
    assert reading.read_photo(reading.dataset.images["photo"][0]) == encode(texture(0))


def test_label_studio_takes_one_finished_annotation(tmp_path):
    twice = studio_task("a.jpg", STUDIO_BOX, updated_at="2026-02")
    twice["annotations"] += studio_task("a.jpg", STUDIO_BOX | {"x": 50}, updated_at="2026-01")["annotations"]
    tasks = [twice, studio_task("b.jpg", STUDIO_BOX, was_cancelled=True), studio_task("c.jpg")]
    reading = read(write_files(tmp_path, {"a.jpg": 0, "b.jpg": 1, "c.jpg": 2, "export.json": tasks}))
    assert boxes_of(reading) == {"a.jpg": [("egg", *BOX)], "c.jpg": []}
    assert sorted(kinds(reading.findings)) == ["several_annotations", "unlabelled"]


def test_a_bad_row_costs_only_itself_and_is_reported_with_its_line(tmp_path):
    rows = [
        ROW.strip(),
        "0 .5 .1 .9 .1 .9 .6",
        "0 0.5 0.5",
        "0 0.5 nan 0.1 0.1",
        "3 0.5 0.5 0.1 0.1",
        "0 48 32 10 10",
        "0 0.5 0.5 0 0.1",
        "0 0.95 0.5 0.14 0.5",
        ROW.strip(),
    ]
    reading = read(write_files(tmp_path, {"a.jpg": 0, "a.txt": "\n".join(rows), "classes.txt": "egg"}))
    assert boxes_of(reading)["a.jpg"] == [("egg", *BOX), ("egg", 48, 6, 86, 38), ("egg", 84, 16, 96, 48)]
    assert {finding.line: finding.kind for finding in reading.findings if finding.file == str(tmp_path / "a.txt")} == {
        3: "bad_row",
        4: "bad_row",
        5: "bad_row",
        6: "box_outside",
        7: "box_without_area",
        8: "box_clipped",
        9: "box_repeated",
    }
    assert (reading.losses.photos, reading.losses.boxes) == (0, 5)


def test_a_bad_xml_object_is_reported_with_its_line(tmp_path):
    reading = read(write_files(tmp_path, {"a.jpg": 0, "a.xml": voc(("egg", *BOX), ("egg", "", 1, 2, 3))}))
    assert [(finding.kind, finding.line) for finding in reading.findings] == [("bad_row", 3)]


def test_unlabelled_is_not_empty(tmp_path):
    files = {"a.jpg": 0, "a.txt": ROW, "b.jpg": 1, "b.txt": "", "c.jpg": 2, "d.jpg": 3, "d.txt": "0 7 7 1 1"}
    write_files(tmp_path, files | {"e.jpg": b"junk", "e.txt": ROW})
    reading = read(tmp_path)
    assert list(boxes_of(reading)) == ["a.jpg", "b.jpg"]
    assert {"unlabelled", "no_usable_labels", "unreadable_photo"} <= set(kinds(reading.findings))
    assert list(boxes_of(read(tmp_path, unlabelled="background"))) == ["a.jpg", "b.jpg", "c.jpg"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("b.txt", b"\xff\xfe0\x00"),
        ("b.txt", "these are my notes"),
        ("b.xml", "<annotation><object>"),
        ("b.xml", '<!DOCTYPE a [<!ENTITY e "egg">]><annotation>&e;</annotation>'),
        ("set.json", '{"images": ['),
        ("labels.json", "[" * 100_000),
        ("set.json", {"images": [{"id": 1}], "annotations": [], "categories": []}),
        ("data.yaml", "names: [egg"),
        ("notes.json", '{"categories": ['),
        ("classes.txt", "# Exported on Monday\negg"),
        ("classes.txt", "Our classes:\negg"),
        ("classes.txt", "class_name\r\negg"),
        ("classes.txt", "```\negg\n```"),
    ],
)
def test_an_unreadable_label_file_is_an_error_that_names_it(tmp_path, name, content):
    reading = read(write_files(tmp_path, {"a.jpg": 0, "a.txt": ROW, "b.jpg": 1, name: content}))
    assert [finding.file for finding in reading.findings if finding.severity == "error"] == [str(tmp_path / name)]


def test_class_lists_that_disagree(tmp_path):
    notes = {"categories": [{"id": 0, "name": "crack"}, {"id": 1, "name": "egg"}]}
    write_files(tmp_path, {"a.jpg": 0, "a.txt": ROW, "classes.txt": "egg\ncrack", "notes.json": notes})
    reading = read(tmp_path)
    assert reading.dataset.classes == ["egg"]
    assert [(finding.severity, finding.kind) for finding in reading.findings] == [("warning", "class_names_conflict")]
    write_files(tmp_path, {"data.yaml": "names: [crack, egg]"})
    assert ("error", "class_names_conflict") in [
        (finding.severity, finding.kind) for finding in read(tmp_path).findings
    ]


def test_batches_merge_by_class_name(tmp_path):
    write_files(
        tmp_path,
        {
            "may/1.jpg": 0,
            "may/1.txt": ROW + "1 .8 .5 .1 .1",
            "may/classes.txt": "egg\ndirt",
            "june/1.jpg": 1,
            "june/1.txt": ROW.replace("0 ", "1 ", 1),
            "june/classes.txt": "dirt\negg",
            "july/1.jpg": 2,
            "july/1.xml": voc(("Egg", *BOX)),
        },
    )
    together, apart = read(tmp_path), read(*(tmp_path / month for month in ("july", "june", "may")))
    assert boxes_of(together) == boxes_of(apart)
    assert together.dataset.box_counts() == {"Egg": 1, "dirt": 1, "egg": 2}
    assert kinds(together.findings) == ["similar_classes"]
    assert read(tmp_path, classes={"Egg": "egg", "dirt": None}).dataset.box_counts() == {"egg": 3}
    assert "unknown_class" in kinds(read(tmp_path, classes={"eg": None}).findings)


@pytest.mark.parametrize("layout", ["{lot}/{kind}/{n}", "{kind}/{lot}/{n}"])
@pytest.mark.parametrize("lots", [("train", "valid"), ("monday", "friday")])
def test_a_label_never_takes_another_folders_photo(tmp_path, layout, lots):
    def name(lot, kind, n):
        return layout.format(lot=lots[lot], kind=kind, n=n) + (".jpg" if kind == "images" else ".txt")

    files = {name(lot, "images", n): n for lot in (0, 1) for n in (1, 2)}
    files |= {name(lot, "labels", n): f"{lot} .5 .5 .2 .2" for lot in (0, 1) for n in (1, 2)}
    reading = read(write_files(tmp_path, files | {name(0, "labels", 3): ROW, name(1, "images", 3): 3}))
    assert {file: boxes[0][0] for file, boxes in boxes_of(reading).items()} == {
        name(lot, "images", n): f"class_{lot}" for lot in (0, 1) for n in (1, 2)
    }
    assert {"missing_photo", "unlabelled"} <= set(kinds(reading.findings))


def test_labels_that_fit_two_photos_are_not_guessed(tmp_path):
    assert "ambiguous_photo" in kinds(read(write_files(tmp_path, {"a.jpg": 0, "a.png": 1, "a.txt": ROW})).findings)


def test_a_label_file_cannot_reach_outside_its_data(tmp_path):
    outside = {str(tmp_path / "secret.jpg"): [(1, 1, 1, 9, 9)], "../secret.jpg": [(1, 1, 1, 9, 9)]}
    write_files(tmp_path, {"secret.jpg": 0, "data/set.json": coco(outside, {1: "egg"})})
    assert boxes_of(read(tmp_path / "data")) == {}


@pytest.mark.parametrize("orientation", [5, 6, 7, 8])
def test_labels_from_a_tool_that_ignored_exif_are_turned_upright(tmp_path, orientation):
    pixels, exif = texture(0) // 4, Image.Exif()
    pixels[8:24, 12:36] = 255
    exif[0x0112] = orientation
    Image.fromarray(pixels).save(tmp_path / "a.png", exif=exif)
    reading = read(write_files(tmp_path, {"a.xml": voc(("egg", 12, 8, 36, 24))}))

    from espalier_edge.photos import decode

    ((_, x1, y1, x2, y2),) = boxes_of(reading)["a.png"]
    box = decode((tmp_path / "a.png").read_bytes()).pixels[y1:y2, x1:x2]
    assert (box.shape, box.min(), kinds(reading.findings)) == ((24, 16, 3), 255, ["size_swapped"])


def test_other_declared_sizes(tmp_path):
    files = {"a.jpg": 0, "a.xml": voc(("egg", 24, 32, 72, 96), size=(192, 128))}
    reading = read(write_files(tmp_path, files | {"b.jpg": 1, "b.xml": voc(("egg", *BOX), size=(64, 96))}))
    assert boxes_of(reading) == {"a.jpg": [("egg", *BOX)]}
    assert kinds(reading.findings) == ["size_scaled", "size_mismatch"]


@pytest.mark.parametrize(
    "lists",
    [
        {"ImageSets/Main/train.txt": "a\n", "ImageSets/Main/val.txt": "b\r\n", "ImageSets/Main/trainval.txt": "a\nb"},
        {"train.txt": "data/obj_train_data/a.jpg", "valid.txt": "/content/drive/b.jpg"},
        {"train.txt": '"C:\\lot 1\\a.jpg"\r\n', "val.txt": "b.jpg,\n"},
        {"data.yaml": "train: /old/fit.txt\nval: tune.txt", "fit.txt": "./a.jpg", "tune.txt": "./b.jpg"},
    ],
)
def test_splits_from_list_files(tmp_path, lists):
    reading = read(write_files(tmp_path, {"a.jpg": 0, "a.txt": ROW, "b.jpg": 1, "b.txt": ROW, **lists}))
    assert reading.dataset.images["supplied_split"].tolist() == ["train", "val"]


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [("a.jpg\n\nb.jpg,checked", 3, "'b.jpg,checked'"), ("a.jpg".encode("utf-16"), None, "not UTF-8")],
)
def test_a_split_list_is_not_passed_over_in_silence(tmp_path, content, line, cause):
    files = {"a.jpg": 0, "a.txt": ROW, "b.jpg": 1, "b.txt": ROW, "classes.txt": "egg", "test.txt": content}
    (finding,) = read(write_files(tmp_path, files)).findings
    assert (finding.kind, finding.line, cause in finding.message) == ("split_list_unused", line, True)


@pytest.mark.parametrize("labels", ["set.json", "annotations/set.json"])
def test_a_written_path_is_followed_and_no_namesake_stands_in(tmp_path, labels):
    rows = {name: [(1, 12, 16, 24, 32)] for name in ("cam1/1.jpg", "cam1/2.jpg", "cam1/3.jpg", "test/4.jpg")}
    photos = {"cam2/1.jpg": 0, "cam1/2.jpg": 1, "cam1/3.jpg": 2, "test/4.jpg": 3}
    reading = read(write_files(tmp_path, photos | {labels: coco(rows, {1: "egg"})}))
    assert list(boxes_of(reading)) == ["cam1/2.jpg", "cam1/3.jpg", "test/4.jpg"]
    assert sorted(kinds(reading.findings)) == ["missing_photo", "unlabelled"]


def test_an_empty_line_between_class_names(tmp_path):
    files = {"a.jpg": 0, "a.txt": "1" + ROW[1:]}
    doubled = read(write_files(tmp_path / "doubled", files | {"_darknet.labels": "hen\r\r\negg\r\r\nnest"}))
    assert doubled.dataset.classes == ["egg"]
    (finding, *_) = read(write_files(tmp_path / "gap", files | {"classes.txt": "hen\n\negg\nnest"})).findings
    assert (finding.severity, "empty line after 'hen'" in finding.message) == ("error", True)


def test_marks_that_belong_to_a_class_name_are_kept(tmp_path):
    files = {"a.jpg": 0, "a.txt": ROW + "1 .8 .5 .1 .1", "classes.txt": '#1 egg\nnail, 2"'}
    assert read(write_files(tmp_path, files)).dataset.classes == ["#1 egg", 'nail, 2"']


def test_masks_and_broken_files_that_are_not_labels_cost_nothing(tmp_path):
    files = {"JPEGImages/a.jpg": 0, "SegmentationClass/a.png": 1, "Annotations/a.xml": voc(("egg", *BOX))}
    reading = read(write_files(tmp_path, files | {"camera.json": '{"gain": 1}\n{"gain": 2}'}))
    assert (list(boxes_of(reading)), reading.losses.photos) == (["JPEGImages/a.jpg"], 0)
    assert [finding.severity for finding in reading.findings] == ["warning"]


def test_a_files_only_row_is_bad(tmp_path):
    reading = read(write_files(tmp_path, {"a.jpg": 0, "a.txt": ROW, "b.jpg": 1, "b.txt": "0 .5 .5", "obj.names": "x"}))
    assert kinds(reading.findings) == ["bad_row", "no_usable_labels"]


def test_json_min_takes_the_latest_of_a_tasks_rows(tmp_path):
    box = STUDIO_BOX | {"original_width": 96, "original_height": 64}
    rows = [
        {"id": 1, "annotation_id": 8, "updated_at": "2026-02", "image": "a.jpg", "label": [box]},
        {"id": 1, "annotation_id": 9, "updated_at": "2026-01", "image": "a.jpg", "label": [box, box | {"x": 50}]},
    ]
    assert boxes_of(read(write_files(tmp_path, {"a.jpg": 0, "min.json": rows}))) == {"a.jpg": [("egg", *BOX)]}


def test_a_videos_empty_frames_are_background(tmp_path):
    meta = "<meta><task><size>3</size><start_frame>0</start_frame><frame_filter>step=5</frame_filter></task></meta>"
    track = '<track label="egg"><box frame="5" xtl="12" ytl="16" xbr="36" ybr="48"/></track>'
    files = {"frame_000000.png": 0, "frame_000005.png": 1, "a.xml": f"<annotations>{meta}{track}</annotations>"}
    reading = read(write_files(tmp_path, files))
    assert (boxes_of(reading), reading.findings) == ({"frame_000000.png": [], "frame_000005.png": [("egg", *BOX)]}, [])


@pytest.mark.parametrize(("label", "kept", "lost"), [("crack", 2, 0), ("egg", 1, 1)])
def test_a_second_label_file_adds_its_classes_or_counts_as_lost(tmp_path, label, kept, lost):
    files = {"a.jpg": 0, "one/a.xml": voc(("egg", *BOX)), "two/a.xml": voc((label, 50, 10, 70, 30))}
    reading = read(write_files(tmp_path, files))
    assert (len(reading.dataset.boxes), reading.losses.boxes) == (kept, lost)


def test_invisible_differences_do_not_make_another_class(tmp_path):
    spellings = dict(enumerate(["small stone", "small\u00a0stone", "small\nstone", " small  stone\0"]))
    rows = [(number, 20 * number, 10, 15, 15) for number in spellings]
    reading = read(write_files(tmp_path, {"a.jpg": 1, "labels.json": coco({"a.jpg": rows}, spellings)}))
    assert (reading.dataset.classes, len(reading.dataset.boxes)) == (["small stone"], 4)
