import json
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import numpy as np
import pytest

from espalier.data.synthetic import make_scene
from espalier_edge import server
from espalier_edge.boxes import areas, intersections
from espalier_edge.bundle import Bundle
from espalier_edge.errors import InputError
from espalier_edge.photos import encode
from espalier_edge.predictor import Predictor
from espalier_pipelines.demo import serving
from helpers import command, espalier, write_files

SCENE = make_scene(seed=9, number=0, side=384)
PHOTO = encode(SCENE.pixels)


@pytest.fixture(scope="module")
def client(bundle):
    with serving(bundle.path) as url, httpx.Client(base_url=url, trust_env=False, timeout=30) as client:
        yield client


def test_a_new_photo_gets_boxes_on_its_objects(client):
    reply = client.post("/v1/detect", content=PHOTO).json()
    assert (reply["width"], reply["height"], reply["capped"]) == (384, 384, False)
    assert sum(reply["counts"].values()) == len(reply["detections"])
    boxes = np.array([detection["box"] for detection in reply["detections"]])
    shared = intersections(SCENE.xyxy, boxes)
    iou = shared / (areas(SCENE.xyxy)[:, None] + areas(boxes) - shared)
    assert (iou.max(axis=1) > 0.4).mean() > 0.5


def test_a_body_a_form_concurrent_calls_and_predict_all_agree(client, bundle, tmp_path):
    expected = client.post("/v1/detect", content=PHOTO).json()
    assert client.post("/v1/detect", files={"file": ("a.jpg", PHOTO)}).json() == expected
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda _: client.post("/v1/detect", content=PHOTO).json(), range(16))) == [expected] * 16
    write_files(tmp_path, {"a.jpg": PHOTO})
    predicted = json.loads(espalier("predict", bundle.path, tmp_path / "a.jpg", "--json").stdout)
    assert predicted == [{"file": str(tmp_path / "a.jpg"), **expected}]


def test_health(client, bundle):
    assert client.get("/health/live").json() == {"live": True}
    assert client.get("/health/ready").json() == {"ready": True, "bundle": bundle.hash}


@pytest.mark.parametrize(
    ("request_options", "status"),
    [
        ({"content": b""}, 400),
        ({"content": PHOTO[:900]}, 400),
        ({"files": {"photo": ("a.jpg", PHOTO)}}, 400),
        ({"content": PHOTO, "params": {"conf": 7}}, 422),
    ],
)
def test_bad_requests(client, request_options, status):
    assert client.post("/v1/detect", **request_options).status_code == status


@pytest.mark.parametrize("declares_length", [True, False])
def test_an_oversized_upload_is_refused(bundle, monkeypatch, declares_length):
    from fastapi.testclient import TestClient

    monkeypatch.setattr(server, "MAX_UPLOAD_BYTES", 1000)
    local = TestClient(server.create_app(Predictor(bundle)))
    assert local.post("/v1/detect", content=PHOTO if declares_length else iter([PHOTO])).status_code == 413


def test_a_model_that_fails_its_self_test_is_not_served(bundle):
    assert bundle.manifest.self_test
    moved = [item.model_copy(update={"box": (0, 0, 1, 1)}) for item in bundle.manifest.self_test]
    with pytest.raises(InputError, match="self-test"):
        server.create_app(Predictor(Bundle(bundle.path, bundle.manifest.model_copy(update={"self_test": moved}), "")))


def test_a_changed_model_file_is_refused(bundle, tmp_path):
    copy = shutil.copytree(bundle.path, tmp_path / "bundle")
    with (copy / "model.onnx").open("ab") as model:
        model.write(b"\0")
    assert "model.onnx is missing or does not match" in command("espalier-edge", "serve", copy, status=2).stderr


def test_predict_goes_past_a_broken_photo_and_keeps_namesakes_apart(bundle, tmp_path):
    photos = write_files(tmp_path / "in", {"a/1.jpg": PHOTO, "b/1.jpg": PHOTO, "b/2.jpg": b"junk"})
    done = espalier("predict", bundle.path, photos, "--json", "--draw", tmp_path / "out", status=2)
    assert len(json.loads(done.stdout)) == 2
    assert "2.jpg" in done.stderr
    assert len(list((tmp_path / "out").glob("*/1.jpg"))) == 2
    assert "overwrite your photos" in espalier("predict", bundle.path, photos, "--draw", photos, status=2).stderr


def test_serving_imports_no_torch():
    code = "import sys, espalier_edge.server, espalier_edge.cli; print('torch' in sys.modules)"
    assert command(sys.executable, "-c", code).stdout == "False\n"
