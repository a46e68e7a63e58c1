import asyncio
import base64
import json
import shutil
import socket
import ssl
import struct
import sys
import threading
import zlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from fastapi.testclient import TestClient
from prometheus_client.parser import text_string_to_metric_families
from starlette.exceptions import HTTPException
from starlette.requests import Request

from espalier.data.synthetic import make_scene
from espalier_edge.boxes import overlaps
from espalier_edge.errors import InputError
from espalier_edge.incoming import limited_body
from espalier_edge.latency import fastest_predictor, working_predictors
from espalier_edge.photos import decode, encode
from espalier_edge.predictor import Predictor
from espalier_edge.server import app
from espalier_edge.station import Station
from espalier_pipelines.launching import launched
from helpers import activated, altered, command, espalier, write_files
from servers import certificate_in, http

SCENE = make_scene(seed=9, number=0, side=384)
PHOTO = encode(SCENE.pixels)
TOKEN = "a-token-that-is-long-enough"


@pytest.fixture(scope="module")
def client(bundle):
    with (
        launched("espalier_edge", "serve", bundle.path, "--runtime", "onnxruntime") as server,
        http(server.url) as client,
    ):
        yield client


def local(station, queue=32):
    return TestClient(app.create_app(station, None, queue), base_url="http://localhost", raise_server_exceptions=False)


def test_a_new_photo_gets_boxes_on_its_objects(client):
    reply = client.post("/v1/detect", content=PHOTO).json()
    assert (reply["width"], reply["height"], reply["capped"]) == (384, 384, False)
    assert sum(reply["counts"].values()) == len(reply["detections"])
    boxes = np.array([detection["box"] for detection in reply["detections"]])
    assert (overlaps(SCENE.xyxy, boxes).max(axis=1) > 0.4).mean() > 0.5


def test_a_body_a_form_concurrent_calls_and_predict_all_agree(client, bundle, tmp_path):
    expected = client.post("/v1/detect", content=PHOTO).json()
    assert client.post("/v1/detect", files={"file": ("a.jpg", PHOTO)}).json() == expected
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda _: client.post("/v1/detect", content=PHOTO).json(), range(16))) == [expected] * 16
    write_files(tmp_path, {"a.jpg": PHOTO})
    predicted = json.loads(espalier("predict", bundle.path, tmp_path / "a.jpg", "--json").stdout)
    assert predicted == [{"file": str(tmp_path / "a.jpg"), **expected}]


def test_tritonclient_gets_the_same_boxes_from_a_photo_or_its_pixels(client):
    # In a process of its own, because it brings gevent.
    code = f"""
import json, sys, numpy, tritonclient.http as triton
from espalier_edge.photos import decode
photo, client = sys.stdin.buffer.read(), triton.InferenceServerClient("{client.base_url.netloc.decode()}")
assert client.is_server_live() and client.is_server_ready() and client.is_model_ready("detector", "1")
assert client.get_server_metadata()["name"] and not client.is_model_ready("other")
assert [each["name"] for each in client.get_model_metadata("detector")["inputs"]] == ["photo", "pixels"]
for name, kind, value, binary in [
    ("photo", "BYTES", numpy.array([photo], object), True),
    ("pixels", "UINT8", decode(photo).pixels, True),
    ("pixels", "UINT8", decode(photo).pixels, False),
]:
    tensor = triton.InferInput(name, list(value.shape), kind).set_data_from_numpy(value, binary)
    reply = client.infer("detector", [tensor])
    print(json.dumps([reply.as_numpy("labels").tolist(), reply.as_numpy("boxes").astype(float).round(1).tolist()]))
"""
    photo = encode(SCENE.pixels, "PNG")
    found = client.post("/v1/detect", content=photo).json()["detections"]
    expected = [[each["label"] for each in found], [each["box"] for each in found]]
    lines = command(sys.executable, "-c", code, feed=photo).stdout.splitlines()
    assert list(map(json.loads, lines)) == [expected] * 3

    tensor = {"name": "photo", "datatype": "BYTES", "shape": [1], "data": [base64.b64encode(photo).decode()]}
    reply = client.post(
        "/v2/models/detector/infer", json={"id": "7", "inputs": [tensor], "outputs": [{"name": "labels"}]}
    )
    assert (reply.json()["id"], [each["data"] for each in reply.json()["outputs"]]) == ("7", expected[:1])


@pytest.mark.parametrize(
    "tensor",
    [
        {"name": "pixels", "datatype": "UINT8", "shape": [2, 2, 3], "data": [1]},
        {"name": "pixels", "datatype": "UINT8", "shape": [1, 1, 3], "data": [1, 2, 300]},
        {"name": "pixels", "datatype": "UINT8", "shape": [3], "data": [1, 2, 3]},
        {"name": "photo", "datatype": "BYTES", "shape": [1], "data": [{}]},
        {"name": "photo", "datatype": "BYTES", "shape": [1]},
        {"name": "other"},
    ],
)
def test_a_bad_tensor_gets_the_protocols_kind_of_error(client, tensor):
    reply = client.post("/v2/models/detector/infer", json={"inputs": [tensor]})
    assert (reply.status_code, list(reply.json())) == (400, ["error"])


def test_schemathesis_finds_no_server_error(client, tmp_path):
    options = ("--checks", "not_a_server_error", "--max-examples", 15, "--seed", 1, "--phases", "coverage,fuzzing")
    assert (
        "passed" in command("schemathesis", "run", client.base_url.join("/openapi.json"), *options, cwd=tmp_path).stdout
    )


def test_health_and_metrics(client, bundle):
    assert client.get("/health/live").json() == {"live": True}
    assert client.get("/health/ready").json() == {"ready": True, "bundle": bundle.hash}

    def totals():
        families = text_string_to_metric_families(client.get("/metrics").text)
        samples = [sample for family in families for sample in family.samples]
        names = ("espalier_frame_seconds_count", "espalier_objects_total")
        return np.array([sum(sample.value for sample in samples if sample.name == name) for name in names])

    before, reply = totals(), client.post("/v1/detect", content=PHOTO).json()
    assert (totals() - before).tolist() == [1, len(reply["detections"])]


def png_header(width, height):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
        + chunk(b"IDAT", b"")
    )


@pytest.mark.parametrize(
    ("request_options", "status"),
    [
        ({"content": b""}, 400),
        ({"content": PHOTO[:900]}, 400),
        ({"files": {"photo": ("a.jpg", PHOTO)}}, 400),
        ({"content": b"junk", "headers": {"content-type": "multipart/form-data; boundary=x"}}, 400),
        ({"content": png_header(9000, 9000)}, 413),
        ({"content": PHOTO, "params": {"conf": 7}}, 422),
        ({"content": PHOTO, "headers": {"host": "rebound.example"}}, 403),
        ({"content": PHOTO, "headers": {"origin": "https://elsewhere.example"}}, 403),
    ],
)
def test_bad_requests(client, request_options, status):
    assert client.post("/v1/detect", **request_options).status_code == status


def test_an_oversized_upload_is_refused_before_it_is_sent(client):
    with socket.create_connection((client.base_url.host, client.base_url.port), timeout=10) as connection:
        connection.sendall(b"POST /v1/detect HTTP/1.1\r\nHost: localhost\r\nContent-Length: 999999999\r\n\r\n")
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_an_upload_of_undeclared_length_is_limited_too(bundle, monkeypatch):
    monkeypatch.setattr(app, "MAX_UPLOAD_BYTES", 1000)
    assert local(Station(Predictor(bundle))).post("/v1/detect", content=iter([PHOTO])).status_code == 413


def test_overload_gets_503_while_health_still_answers(bundle):
    station, entered, release = Station(Predictor(bundle)), threading.Semaphore(0), threading.Event()
    station.on_frame = lambda _frame: (entered.release(), release.wait(30))
    with local(station, queue=2) as client, ThreadPoolExecutor(2) as pool:
        held = [pool.submit(client.post, "/v1/detect", content=PHOTO) for _ in range(2)]
        assert all(entered.acquire(timeout=30) for _ in held)
        refused, health = client.post("/v1/detect", content=PHOTO), client.get("/health/ready")
        release.set()
        assert (refused.status_code, refused.headers["retry-after"], health.status_code) == (503, "1", 200)
        assert [each.result().status_code for each in held] == [200, 200]


def test_health_fails_once_the_model_gives_other_boxes(bundle):
    predictor = Predictor(bundle)
    working = predictor.runtime
    predictor.runtime = lambda pixels: (working(pixels)[0], working(pixels)[1] * 0)
    assert local(Station(predictor)).get("/health").status_code == 503


def test_only_a_server_gets_a_one_core_model_and_health_covers_it(bundle):
    predictor = Predictor(bundle, 2)
    assert Station(predictor).shift.when_busy is predictor
    station = Station(predictor, queued=True)
    spare = station.shift.when_busy
    assert (spare.threads, station.shift.fault()) == (1, None)
    working = spare.runtime
    spare.runtime = lambda pixels: (working(pixels)[0], working(pixels)[1] * 0)
    assert local(station).get("/health").status_code == 503


def test_a_one_core_model_that_fails_its_self_test_is_not_used(bundle, monkeypatch):
    monkeypatch.setattr(Predictor, "passes_self_test", lambda predictor: predictor.threads > 1)
    predictor = Predictor(bundle, 2)
    assert Station(predictor, queued=True).shift.when_busy is predictor


def test_an_upload_that_stalls_gets_408():
    request = Request({"type": "http", "headers": []}, asyncio.Event().wait)
    with pytest.raises(HTTPException, match="408"):
        asyncio.run(limited_body(request, 1000, seconds=0.01))


def test_the_reply_says_when_the_cap_was_hit(bundle, tmp_path):
    assert Predictor(altered(bundle, tmp_path, max_detections=2)).predict(PHOTO).capped


def test_leaving_loopback_needs_a_token_and_tls(bundle, tmp_path):
    serve = ("espalier-edge", "serve", bundle.path, "--host", "0.0.0.0")
    assert "needs TLS" in command(*serve, status=2).stderr
    assert "ESPALIER_EDGE_TOKEN" in command(*serve, "--behind-proxy", status=2).stderr

    certificate, key = certificate_in(tmp_path)
    secure = ("serve", bundle.path, "--certificate", certificate, "--key", key)
    with (
        launched("espalier_edge", *secure, env=activated() | {"ESPALIER_EDGE_TOKEN": TOKEN}) as server,
        http(server.url, verify=ssl.create_default_context(cafile=certificate)) as client,
    ):
        assert server.url.startswith("https://")
        assert [client.get(path).status_code for path in ("/health", "/metrics", "/v1/model")] == [200, 401, 401]
        for token, status in (("wrong", 401), (TOKEN, 200)):
            headers = {"authorization": f"Bearer {token}"}
            assert client.post("/v1/detect", content=PHOTO, headers=headers).status_code == status


def test_every_runtime_finds_the_same_objects(float_bundle):
    predictors = working_predictors(float_bundle)
    assert [each.runtime_name for each in predictors] == ["onnxruntime", "openvino", "ncnn"]
    first, *others = (each.detect(decode(PHOTO)) for each in predictors)
    for found in others:
        np.testing.assert_allclose(found.xyxy, first.xyxy, atol=0.1)


def test_openvinos_first_calls_may_come_side_by_side(float_bundle):
    # Only a process's first calls can deadlock, and then about one time in two, so each try is a fork.
    code = f"""
import os, pathlib, signal, sys, threading, numpy, openvino
from concurrent.futures import ThreadPoolExecutor
from espalier_edge.bundle import Bundle
from espalier_edge.runtimes import OpenVino
bundle = Bundle.open(pathlib.Path({str(float_bundle.path)!r}))
pixels = numpy.zeros((bundle.manifest.framing.height, bundle.manifest.framing.width, 3), "uint8")
def call(_):
    runtime._own.request = runtime._model.create_infer_request()
    together.wait()
    runtime(pixels)
for _ in range(10):
    if not os.fork():
        signal.alarm(20)
        sys.setswitchinterval(1e-6)
        runtime, together = OpenVino(bundle.read, 1), threading.Barrier(4)
        list(ThreadPoolExecutor(4).map(call, range(4)))
        os._exit(0)
    print(os.wait()[1], flush=True)
"""
    assert command(sys.executable, "-c", code).stdout.split() == ["0"] * 10


def test_a_runtime_that_fails_the_self_test_is_passed_over(float_bundle, tmp_path):
    files = float_bundle.contents()
    broken = altered(float_bundle, tmp_path, files | {"model.ncnn.bin": bytes(len(files["model.ncnn.bin"]))})
    assert "ncnn" not in [each.runtime_name for each in working_predictors(broken)]


def test_a_box_just_under_its_threshold_does_not_crowd_the_self_tests_out(bundle, tmp_path):
    plain = Predictor(bundle)
    thresholds = plain.thresholds * 0
    found = plain.claims(plain.self_test_photo, thresholds)
    thresholds[found.class_ids[0]] = found.scores[0] + 0.001
    expected = plain.described(plain.claims(plain.self_test_photo, thresholds))[:1]
    assert expected
    crowded = altered(bundle, tmp_path, thresholds=thresholds.tolist(), max_detections=1, self_test=expected)
    assert Predictor(crowded).passes_self_test()


def test_a_model_that_fails_its_self_test_is_not_served(bundle, tmp_path):
    assert bundle.manifest.self_test
    moved = [item.model_copy(update={"box": (0, 0, 1, 1)}) for item in bundle.manifest.self_test]
    with pytest.raises(InputError, match="self-test"):
        fastest_predictor(altered(bundle, tmp_path, self_test=moved))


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


def test_serving_needs_neither_torch_nor_opencv(bundle):
    code = f"""
import pathlib, sys
sys.modules.update(cv2=None, torch=None)
import espalier_edge.cli, espalier_edge.server.app, espalier_edge.agent.agent, espalier_edge.watch.watcher
from espalier_edge.bundle import Bundle
from espalier_edge.latency import fastest_predictor
predictor = fastest_predictor(Bundle.open(pathlib.Path({str(bundle.path)!r})), only="onnxruntime")
print(predictor.predict(sys.stdin.buffer.read()).model_dump_json())
"""
    lean = json.loads(command(sys.executable, "-c", code, feed=PHOTO).stdout)["detections"]
    usual = Predictor(bundle).detect(decode(PHOTO), 0.5).xyxy
    assert (overlaps(usual, np.array([each["box"] for each in lean])).max(axis=1) > 0.9).mean() > 0.8


def test_the_page_draws_a_dropped_photo_and_keeps_names_as_text(bundle, page, tmp_path):
    names = {name: f"<b>{name}</b>" for name in bundle.manifest.classes}
    expected = [each.model_copy(update={"label": names[each.label]}) for each in bundle.manifest.self_test]
    marked = altered(bundle, tmp_path, classes=list(names.values()), self_test=expected)
    with launched("espalier_edge", "serve", marked.path, env=activated() | {"ESPALIER_EDGE_TOKEN": TOKEN}) as server:
        page.goto(server.url)
        page.fill("#token", TOKEN)
        page.keyboard.press("Enter")
        page.wait_for_selector("#model:has-text('Model')")
        dropped = page.evaluate_handle(
            """bytes => { const data = new DataTransfer();
                          data.items.add(new File([new Uint8Array(bytes)], 'tray.jpg')); return data }""",
            list(PHOTO),
        )
        page.dispatch_event("#drop", "drop", {"dataTransfer": dropped})
        page.wait_for_selector("#picture:visible")
        assert page.locator("#counts li").first.inner_text().startswith("<b>pellet</b>: ")
        page.wait_for_function("picture.getContext('2d').getImageData(400, 400, 1, 1).data[3] > 0")
        page.screenshot(path=tmp_path / "edge.png", full_page=True)

        page.set_input_files("#file", {"name": "a.jpg", "mimeType": "image/jpeg", "buffer": b"junk"})
        assert "not a JPEG" in page.wait_for_selector("#status.error").inner_text()
