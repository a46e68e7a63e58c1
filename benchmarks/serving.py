"""The edge package beside ultralytics' predictor, and what HTTP adds to it.

python benchmarks/serving.py BUNDLE LARGE_PHOTOS SMALL_PHOTOS WORK [REQUESTS]

The comparison runs one stock YOLO11n ONNX file on both sides. The rest, unless REQUESTS is 0, serves BUNDLE.
"""

import io
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit

import cv2
import numpy as np
import psutil
import torch

from espalier.registry.importing import draft_of
from espalier_edge.bundle import Bundle
from espalier_edge.hardware import usable_cores
from espalier_edge.predictor import Predictor
from espalier_pipelines.launching import fetch, launched
from peer import stock_model

BUNDLE, LARGE, SMALL, WORK = (Path(text).resolve() for text in sys.argv[1:5])
REQUESTS = int(sys.argv[5]) if sys.argv[5:] else 50_000
CLIENTS, ROUNDS, TURNS = 4, 3, 10

Call = Callable[[bytes], object]


def photos_in(folder: Path, count: int) -> list[bytes]:
    return [path.read_bytes() for path in sorted(folder.rglob("*.jpg"))[:count]]


def medians_ms(calls: Sequence[Call], photos: list[bytes]) -> list[float]:
    """The calls take turns."""
    times: list[list[float]] = [[] for _ in calls]
    for turn in range(TURNS):
        for call, own in zip(calls, times, strict=True):
            time.sleep(0.1)  # until the last one's threads have stopped spinning
            call(photos[0])
            for photo in photos[turn::TURNS]:
                started = time.perf_counter()
                call(photo)
                own.append(1000 * (time.perf_counter() - started))
    return [statistics.median(own) for own in times]


def per_second(calls: Sequence[Call], photos: list[bytes], count: int) -> float:
    """Each call has a thread."""
    started = time.perf_counter()
    with ThreadPoolExecutor(len(calls)) as pool:
        list(pool.map(lambda call: [call(photos[n % len(photos)]) and 0 for n in range(count // len(calls))], calls))
    return count / (time.perf_counter() - started)


def client_of(url: str) -> Call:
    """On a bare socket, because it shares the cores with the server."""
    connection = socket.create_connection((urlsplit(url).hostname, urlsplit(url).port))
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    replies: io.BufferedReader = connection.makefile("rb")

    def post(photo: bytes) -> bytes:
        connection.sendall(
            b"POST /v1/detect HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n" % len(photo) + photo
        )
        status, *headers = iter(replies.readline, b"\r\n")
        assert b" 200 " in status, status
        return replies.read(next(int(line[15:]) for line in headers if line.startswith(b"content-length:")))

    return post


def beside_ultralytics(side: int) -> None:
    source = stock_model("yolo11n.yaml", WORK, False).model.train()
    # With fresh statistics its activations would fade into denormal numbers, which are slow.
    for layer in source.modules():
        layer.momentum = 1.0
    samples = [
        cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR_RGB)
        for data in photos_in(LARGE, 12) + photos_in(SMALL, 12)
    ]
    with torch.no_grad():
        source(
            torch.from_numpy(np.stack([cv2.resize(each, (side, side)) for each in samples])).permute(0, 3, 1, 2) / 255
        )
        for tower in source.model[-1].cv3:
            tower[-1].weight.zero_()  # random scores would flood both sides with boxes
    torch.save({"model": source}, WORK / "stock.pt")
    exported = Path(stock_model(WORK / "stock.pt", WORK, False).export(format="onnx", imgsz=side, simplify=False))
    theirs, draft = stock_model(exported, WORK, False), draft_of(exported, None, 300, WORK / f"stock-{time.time_ns()}")
    ours = [Predictor(draft, None, runtime) for runtime in ("onnxruntime", "openvino")]

    def peer(photo: bytes) -> object:
        return theirs.predict(cv2.imdecode(np.frombuffer(photo, np.uint8), cv2.IMREAD_COLOR), verbose=False)

    for folder in (LARGE, SMALL):
        their_ms, *our_ms = medians_ms([peer, *(each.predict for each in ours)], photos_in(folder, 20) * 2)
        for each, ms in zip(ours, our_ms, strict=True):
            row = f"{side} px, {folder.name}, {each.runtime_name}"
            print(f"{row}: {ms:.1f} ms against {their_ms:.1f} ms, {their_ms / ms:.2f}x")


def over_http() -> None:
    photos, started = photos_in(SMALL, 100), time.perf_counter()
    with launched("espalier_edge", "serve", BUNDLE) as server:
        fetch(f"{server.url}/health/ready")
        print(f"Start to ready: {time.perf_counter() - started:.2f} s")
        runtime, process = fetch(f"{server.url}/v1/model")["runtime"], psutil.Process(server.process.pid)
        shared, single = (Predictor(Bundle.open(BUNDLE), threads, runtime.split()[0]) for threads in (None, 1))
        direct_ms, served_ms = medians_ms([shared.predict, client_of(server.url)], photos)
        print(f"One at a time, in {runtime}: {direct_ms:.2f} ms in process and {served_ms:.2f} ms over HTTP")

        def rates() -> tuple[float, float]:
            direct = max(per_second([each.predict] * usable_cores(), photos, 1000) for each in (shared, single))
            return direct, per_second([client_of(server.url) for _ in range(CLIENTS)], photos, 1000)

        direct, served = np.median([rates() for _ in range(ROUNDS)], axis=0)
        print(f"A second: {direct:.0f} in process and {served:.0f} over HTTP, {served / direct:.0%}")
        megabytes = []
        for _ in range(5):
            per_second([client_of(server.url) for _ in range(CLIENTS)], photos, REQUESTS // 5)
            megabytes.append(round(process.memory_info().rss / 1e6))
        print(f"Memory after each fifth of {REQUESTS:,} requests: {megabytes} MB")


def predicting() -> None:
    paths, video = sorted(SMALL.rglob("*.jpg")), WORK / "photos.mp4"
    writer = cv2.VideoWriter(str(video), cv2.VideoWriter_fourcc(*"mp4v"), 25, (640, 480))
    for path in paths:
        writer.write(cv2.resize(cv2.imread(str(path)), (640, 480)))
    writer.release()
    for source, count in ((LARGE, len(list(LARGE.rglob("*.jpg")))), (SMALL, len(paths)), (video, len(paths))):
        started = time.perf_counter()
        command = [sys.executable, "-m", "espalier_pipelines", "predict", BUNDLE, source, "--json"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        print(
            f"espalier predict {source.name}: {count} frames in {time.perf_counter() - started:.1f} s, start included"
        )


if __name__ == "__main__":
    WORK.mkdir(parents=True, exist_ok=True)
    for side in (640, 320):
        beside_ultralytics(side)
    if REQUESTS:
        predicting()
        over_http()
