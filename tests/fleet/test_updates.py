"""An agent against a real controller: what it refuses, and what it survives."""

import resource
import sys
from datetime import UTC, datetime, timedelta

import pytest
from tuf.api.metadata import Metadata

from espalier_edge.agent.agent import Agent
from espalier_edge.agent.link import Link
from espalier_edge.latency import fastest_predictor
from espalier_edge.station import Station
from espalier_fleet import signing
from espalier_fleet.database import Database
from espalier_fleet.plan import Expected, Plan
from helpers import altered, command
from servers import eventually, http, recording


def booted(enrolment, folder):
    station = Station(None)
    agent = Agent(enrolment, folder, station, lambda bundle: fastest_predictor(bundle, 1, "onnxruntime"))
    agent.boot()
    agent.serving = lambda: station.shift and station.shift.predictor.bundle.hash
    agent.station = station
    return agent


def pin(fleet, bundle):
    fleet.publish(bundle)
    fleet.place("device", {"pin": bundle.hash})


@pytest.fixture
def device(fleet, versions, tmp_path):
    """Has the first version, and is told to run the second."""
    enrolment = fleet.enrol("device", {})
    pin(fleet, versions[0])
    agent = booted(enrolment, tmp_path / "device")
    agent.poll()
    assert agent.serving() == versions[0].hash
    pin(fleet, versions[1])
    return enrolment, tmp_path / "device"


def relay(enrolment, change):
    """A proxy of the test's own, through which `change` sees each path and reply."""
    client = http(enrolment.controller, headers={"authorization": f"Bearer {enrolment.token}"})

    def answer(method, path, body):
        reply = client.request(method, path, json=body)
        return reply.status_code, change(path, reply.content)

    return recording(answer)


def flipped(data):
    return data[:500] + bytes([data[500] ^ 1]) + data[501:]


def unsigned(data):
    metadata = Metadata.from_bytes(data)
    metadata.signatures.clear()
    return metadata.to_bytes()


def test_an_altered_truncated_unsigned_or_replayed_update_is_refused(device, fleet, versions, tmp_path):
    enrolment, folder = device
    stale = (folder / "trusted" / "timestamp.json").read_bytes()
    for ending, change, complaint in [
        (".zip", flipped, "hash"),
        (".zip", lambda data: data[:-100], "length"),
        ("timestamp.json", lambda _data: stale, "BadVersion"),
        ("timestamp.json", unsigned, "Unsigned"),
    ]:
        with relay(enrolment, lambda path, data: change(data) if path.endswith(ending) else data) as (url, _):  # noqa: B023
            agent = booted(enrolment.model_copy(update={"controller": url}), folder)
            agent.poll()
            agent.poll()
        assert agent.serving() == versions[0].hash
        assert complaint in fleet.status()["devices"][0]["remark"]
    agent = booted(enrolment, folder)
    agent.poll()
    assert agent.serving() == versions[1].hash


def test_a_download_goes_on_from_where_it_ended(device, versions, monkeypatch):
    (enrolment, folder), ranges, opened = device, [], Link.opened
    (folder / "downloads" / f"{versions[1].hash}.zip").write_bytes(versions[1].packed()[:5000])

    def noting(self, method, path, headers=None, **content):
        ranges.extend((headers or {}).values())
        return opened(self, method, path, headers, **content)

    monkeypatch.setattr(Link, "opened", noting)
    agent = booted(enrolment, folder)
    agent.poll()
    assert (agent.serving(), ranges) == (versions[1].hash, ["bytes=5000-"])


def test_a_device_follows_rotated_keys(device, fleet, versions, tmp_path):
    old_keys = set((tmp_path / "fleet" / "keys").iterdir())
    fleet.rotate_keys()
    fleet.rotate_keys()
    keys = set((tmp_path / "fleet" / "keys").iterdir())
    assert (len(keys), keys & old_keys, {key.stat().st_mode & 0o777 for key in keys}) == (2, set(), {0o600})
    agent = booted(*device)
    agent.poll()
    assert agent.serving() == versions[1].hash


def test_metadata_is_signed_again_before_it_expires_even_without_the_root_key(tmp_path, monkeypatch):
    repository = signing.Repository(Database(tmp_path / "fleet.sqlite"), tmp_path / "keys")
    next((tmp_path / "keys").glob("root-*")).unlink()
    first = repository.files
    repository.renew()
    assert repository.files == first

    class Later(datetime):
        @classmethod
        def now(cls, zone):
            return datetime.now(zone) + timedelta(days=5)

    monkeypatch.setattr(signing, "datetime", Later)
    repository.renew()
    for name in ("timestamp.json", "snapshot.json", "targets.json"):
        assert Metadata.from_bytes(repository.files[name].encode()).signed.expires > datetime.now(UTC) + timedelta(
            days=11
        )


def test_it_goes_back_by_itself_and_boots_offline(device, versions):
    enrolment, folder = device
    booted(enrolment, folder).poll()
    offline = enrolment.model_copy(update={"controller": "http://127.0.0.1:1"})
    agent = booted(offline, folder)
    assert agent.serving() == versions[1].hash
    agent.station.shift.predictor.runtime = None
    agent.poll()
    assert agent.serving() == booted(offline, folder).serving() == versions[0].hash


def test_a_bundle_damaged_on_the_disk_gives_way_and_is_fetched_again(device, versions):
    enrolment, folder = device
    booted(enrolment, folder).poll()
    (folder / "bundles" / versions[1].hash / "model.onnx").write_bytes(b"worn out")
    agent = booted(enrolment, folder)
    assert agent.serving() == versions[0].hash
    agent.poll()
    assert agent.serving() == versions[1].hash


def test_a_model_that_cannot_be_installed_rolls_back(device, fleet, versions, tmp_path):
    fleet.place("device", {"pin": None})
    broken = altered(versions[0], tmp_path / "broken", versions[0].contents() | {"model.onnx": b"no network"})
    fleet.roll_out(broken, "broken", "default", Plan(), Expected())
    agent = booted(*device)
    eventually(lambda: agent.poll() or fleet.blocked())
    assert "cannot run it" in fleet.blocked()[broken.hash]
    assert agent.serving() == versions[0].hash


DRIVER = """
import os, pathlib, resource, shutil, signal, sys
from espalier_edge.agent.agent import Agent
from espalier_edge.agent.protocol import Enrolment
from espalier_edge.latency import fastest_predictor
from espalier_edge.station import Station

enrolment, start = Enrolment.model_validate_json(sys.stdin.read()), pathlib.Path(sys.argv[1])

def booted(folder):
    station = Station(None)
    agent = Agent(enrolment, folder, station, lambda bundle: fastest_predictor(bundle, 1, "onnxruntime"))
    agent.boot()
    return agent, lambda: station.shift.predictor.bundle.hash

def die_at(step):
    def hook(event, arguments):
        nonlocal step
        writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        if writes or event in ("os.rename", "os.remove", "os.mkdir"):
            step -= 1
            if step < 0:
                os.kill(os.getpid(), signal.SIGKILL)
    sys.addaudithook(hook)

booted(start)
for step in range(1000):
    folder = shutil.copytree(start, f"{start}-{step}", symlinks=True)
    if not (child := os.fork()):
        agent, _ = booted(pathlib.Path(folder))
        die_at(step)
        agent.poll()
        os._exit(0)
    killed = os.waitpid(child, 0)[1]
    agent, serving = booted(pathlib.Path(folder))
    print(serving(), agent.poll() or serving(), flush=True)
    if not killed:
        break
"""


def test_being_killed_before_any_write_of_an_update_leaves_a_verified_model(device, versions):
    enrolment, folder = device
    lines = command(
        sys.executable, "-W", "ignore", "-c", DRIVER, folder, feed=enrolment.model_dump_json().encode()
    ).stdout
    at_boot, after_a_poll = zip(*map(str.split, lines.splitlines()), strict=True)
    assert len(at_boot) > 15
    assert (set(at_boot), set(after_a_poll)) == ({versions[0].hash, versions[1].hash}, {versions[1].hash})


@pytest.mark.parametrize("room", [0, 2000, 20_000])
def test_a_full_disk_keeps_the_old_model_until_there_is_room(device, fleet, versions, room):
    agent, limits = booted(*device), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        for _ in range(5):
            agent.poll()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert agent.serving() == booted(*device).serving() == versions[0].hash
    assert "too large" in fleet.status()["devices"][0]["remark"]
    agent.poll()
    assert agent.serving() == versions[1].hash
