import contextlib
import json
import queue
import socket
import subprocess
import threading
import time
from collections import Counter

import cv2
import numpy as np
import pytest
from paho.mqtt.client import CallbackAPIVersion, Client

from espalier.data.synthetic import make_scene
from espalier_edge import station
from espalier_edge.doubts import keeping
from espalier_edge.errors import InputError
from espalier_edge.photos import Photo, encode
from espalier_edge.predictor import Predictor
from espalier_edge.watch.destinations import mqtt
from espalier_edge.watch.outbox import Outbox
from espalier_edge.watch.rules import Alarms, Rule
from helpers import activated, command, espalier, read, write_files
from servers import eventually, free_port, program, recording, running

FULL = make_scene(seed=9, number=0, side=192).pixels
EMPTY = np.full_like(FULL, 120)


@pytest.mark.parametrize(
    ("text", "holds_for"),
    [
        ("pellet > 2", [3]),
        (" pellet>=2 ", [2, 3]),
        ("Any pellet", [1, 2, 3]),
        ("no pellet", [0]),
        ("more than 1 pellet", [2, 3]),
        ("fewer than 2 pellet", [0, 1]),
    ],
)
def test_rules(text, holds_for):
    assert [count for count in range(4) if Rule.parse(text).holds({"pellet": count})] == holds_for


@pytest.mark.parametrize("text", ["", "pellet", "pellet > many", "> 3"])
def test_what_is_no_rule(text):
    with pytest.raises(InputError, match="cannot be read"):
        Rule.parse(text)


def test_a_rule_fires_once_repeats_slowly_and_clears():
    alarms = Alarms([Rule.parse("any bone")], repeat_seconds=3)
    told = [[kind for kind, _ in alarms.changes({"bone": n}, second)] for second, n in enumerate([0, 1, 2, 1, 1, 0, 0])]
    assert told == [[], ["fired"], [], [], ["fired"], ["cleared"], []]


@pytest.fixture
def video(tmp_path):
    writer = cv2.VideoWriter(str(tmp_path / "line.avi"), cv2.VideoWriter_fourcc(*"MJPG"), 2, (192, 192))
    for pixels in (EMPTY, EMPTY, FULL, FULL, EMPTY, EMPTY):
        writer.write(pixels[..., ::-1])
    writer.release()
    return tmp_path / "line.avi"


def watch(bundle, source, state, *options):
    return ("espalier-edge", "watch", bundle.path, source, "--state", state, "--runtime", "onnxruntime", *options)


def test_a_videos_events_wait_on_the_disk_until_the_webhook_is_back(bundle, video, tmp_path):
    port = free_port()
    arguments = watch(bundle, video, tmp_path, "--webhook", f"http://127.0.0.1:{port}/hook")
    done = command(*arguments, "--rule", "any pellet")
    lines = list(map(json.loads, done.stdout.splitlines()))
    assert [line["counts"]["pellet"] > 0 for line in lines if "event" not in line] == [False] * 2 + [True] * 2 + [
        False
    ] * 2
    assert "sent at the next start" in done.stderr

    with recording(port=port) as (_, requests):
        assert len(command(*arguments, "--every", "1s").stdout.splitlines()) == 3
    assert [body for _, _, body, _ in requests] == [line for line in lines if "event" in line]
    assert [(body["event"], body["frame"]) for _, _, body, _ in requests] == [("fired", "2"), ("cleared", "4")]


def test_predict_reads_a_video(bundle, video, tmp_path):
    frames = json.loads(espalier("predict", bundle.path, video, "--json", "--draw", tmp_path / "drawn").stdout)
    assert [(each["frame"], bool(each["detections"])) for each in frames][1:3] == [(1, False), (2, True)]
    assert len(list((tmp_path / "drawn").iterdir())) == 6


def test_mistakes_are_named_before_watching(bundle, video, tmp_path):
    assert "which has pellet, shell" in command(*watch(bundle, video, tmp_path, "--rule", "any bone"), status=2).stderr
    assert "does not exist" in command(*watch(bundle, "nowhere", tmp_path), status=2).stderr
    video.write_text("no video")
    assert "line.avi is not a video" in command(*watch(bundle, video, tmp_path), status=2).stderr


def test_an_agent_refuses_a_rule_that_could_never_fire(tmp_path):
    done = command("espalier-edge", "agent", tmp_path / "pi.enrolment", "--rule", "any bone", status=2)
    assert "Give --watch" in done.stderr


@contextlib.contextmanager
def watching(*arguments):
    with subprocess.Popen(list(map(str, arguments)), env=activated(), stdout=subprocess.PIPE, text=True) as process:
        timer = threading.Timer(90, process.kill)
        timer.start()
        try:
            yield map(json.loads, process.stdout)
        finally:
            timer.cancel()
            process.terminate()
            process.communicate()


def test_each_photo_of_a_folder_is_seen_once_across_restarts(bundle, tmp_path):
    folder = write_files(tmp_path / "in", {"1.jpg": FULL, "2.jpg": b"junk"})
    with watching(*watch(bundle, folder, tmp_path)) as lines:
        assert [next(lines).get(key) for key in ("frame", "event")] == ["1.jpg", "frame_unreadable"]
        time.sleep(0.5)
    with watching(*watch(bundle, folder, tmp_path)) as lines:
        write_files(folder, {"3.jpg": FULL})
        assert next(lines)["frame"] == "3.jpg"


@contextlib.contextmanager
def camera(port):
    """A network camera, as motion JPEG."""
    stop, photo = threading.Event(), encode(FULL)
    part = b"--x\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%b\r\n" % (len(photo), photo)

    def stream():
        while not stop.is_set():
            with contextlib.suppress(OSError), listener.accept()[0] as viewer:
                viewer.recv(4096)
                viewer.sendall(b"HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace; boundary=x\r\n\r\n")
                while not stop.wait(0.01):
                    viewer.sendall(part)

    with socket.create_server(("127.0.0.1", port)) as listener:
        listener.settimeout(0.1)
        thread = threading.Thread(target=stream)
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join()


def test_a_lost_camera_is_reported_and_reconnected(bundle, tmp_path):
    port = free_port()
    with watching(*watch(bundle, f"http://admin:hunter2@127.0.0.1:{port}/live", tmp_path)) as lines:
        events = (line for line in lines if line.get("event", "").startswith("source"))
        for _ in range(2):
            assert next(events)["event"] == "source_lost"
            with camera(port):
                back = next(events)
                assert (back["event"], back["source"]) == ("source_back", f"http://127.0.0.1:{port}/live")
                assert next(line for line in lines if "counts" in line)["counts"]["pellet"]


def test_events_reach_mosquitto_in_order_though_it_was_down(tmp_path):
    broker, port, received = program("mosquitto"), free_port(), queue.Queue()
    open_to_send = threading.Event()
    send = mqtt(f"mqtt://127.0.0.1:{port}/plant/line")
    with pytest.raises(OSError, match="cannot be reached"):
        send(b"{}")
    outbox = Outbox(tmp_path / "events.sqlite", {"broker": lambda event: open_to_send.wait() and send(event)})
    for number in range(3):
        outbox.put({"number": number})
    with running(broker, "-p", port):
        listener = Client(CallbackAPIVersion.VERSION2)
        listener.on_connect = lambda *_: listener.subscribe("plant/line", qos=1)
        listener.on_subscribe = lambda *_: open_to_send.set()
        listener.on_message = lambda _client, _data, message: received.put(json.loads(message.payload))
        eventually(lambda: listener.connect("127.0.0.1", port) == 0)
        listener.loop_start()
        assert [received.get(timeout=60)["number"] for _ in range(3)] == [0, 1, 2]
        assert outbox.close(10)
        listener.loop_stop()


def test_a_dimmed_lamp_shows_as_drift(bundle, monkeypatch):
    monkeypatch.setattr(station, "_SECONDS_BETWEEN_DRIFT_SAMPLES", 0)
    distances = []
    for light in (1, 0.4):
        line = station.Station(Predictor(bundle))
        for number in range(40):
            line.inspect(Photo.from_pixels((make_scene(5, number, 192).pixels * light).astype(np.uint8)))
        distances.append(line.shift.drift.distances()["brightness"])
    assert distances[0] < 0.5 < 0.9 < distances[1]


def test_doubtful_frames_are_capped_and_come_back_as_a_batch(bundle, tmp_path, monkeypatch):
    for name in ("_SECONDS_BETWEEN_LOOKS", "_SECONDS_BETWEEN_KEPT"):
        monkeypatch.setattr(keeping, name, 0)
    monkeypatch.setattr(keeping, "_NEAR_THRESHOLD", 1)
    line = station.Station(Predictor(bundle), keeping.Doubts(tmp_path / "doubts", megabytes=0.1))
    replies = [line.inspect(encode(make_scene(5, number, 192).pixels)) for number in range(30)]
    assert 50_000 < sum(path.stat().st_size for path in (tmp_path / "doubts").iterdir()) <= 100_000

    assert "model-labelled" in command("espalier-edge", "export-doubts", tmp_path / "doubts", tmp_path / "out").stdout
    reading = read(tmp_path / "out")
    kept = replies[-len(reading.dataset.images) :]
    assert reading.dataset.box_counts() == sum((Counter(each.counts) for each in kept), Counter())
    assert not [finding for finding in reading.findings if finding.severity != "info"]
