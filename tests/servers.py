"""Real servers on loopback, and a recording one."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def program(name):
    """CI installs them all, and must not pass by skipping."""
    if path := shutil.which(name, path=os.pathsep.join([os.environ["PATH"], "/usr/sbin"])):
        return path
    return (pytest.fail if os.environ.get("ESPALIER_REQUIRE_SERVERS") else pytest.skip)(f"needs `{name}` on the PATH")


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while True:
        with contextlib.suppress(httpx.TransportError, ConnectionError):
            if result := condition():
                return result
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)


@contextlib.contextmanager
def running(*command, **options):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(list(map(str, command)), process_group=0, **quiet | options) as process:
        try:
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, 9)


def http(url="", **options):
    return httpx.Client(base_url=url, trust_env=False, timeout=30, **options)


@contextlib.contextmanager
def recording(answer=lambda _method, _path, _body: (200, {}), port=0):
    """Yields its address, and the requests as (method, path, JSON body, headers)."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def handle_any(self):
            body = json.loads(self.rfile.read(int(self.headers.get("content-length", 0))) or "null")
            status, reply = answer(self.command, self.path, body)
            requests.append((self.command, self.path, body, self.headers))
            data = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
            self.send_response(status)
            self.send_header("Content-Length", str(len(data)))
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(data)

        do_GET = do_POST = do_DELETE = handle_any  # noqa: N815

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", port), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", requests
        finally:
            server.shutdown()


def certificate_in(folder):
    """A self-signed one for 127.0.0.1, and its key."""
    paths = folder / "certificate.pem", folder / "key.pem"
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext"
    names = "subjectAltName=IP:127.0.0.1"
    command = [program("openssl"), *request.split(), names, "-out", paths[0], "-keyout", paths[1]]
    subprocess.run(command, check=True, capture_output=True)
    return paths
