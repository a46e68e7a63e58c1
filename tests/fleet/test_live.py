"""Real agents and a real controller, as processes on loopback."""

import contextlib
import json
import resource
import ssl
import threading
from collections import Counter

import pytest

from espalier.data.synthetic import make_scene
from espalier_edge.agent.link import Link
from espalier_edge.agent.protocol import Enrolment
from espalier_edge.errors import InputError
from espalier_edge.photos import encode
from espalier_fleet.client import Fleet
from espalier_fleet.plan import Expected, Plan
from espalier_pipelines.launching import launched
from helpers import espalier
from servers import certificate_in, eventually, free_port, http

PHOTO = encode(make_scene(seed=9, number=0, side=192).pixels)
PLAN = Plan(waves=[0.3, 1], soak_seconds=0.5, min_frames=5)


def agent(fleet, name, folder):
    (folder / name).write_text(fleet.enrol(name, {}, again=True).model_dump_json())
    return launched("espalier_edge", "agent", folder / name, "--state", folder / "state", "--runtime", "onnxruntime")


@contextlib.contextmanager
def under_load(urls):
    """Yields a count of the replies' statuses."""
    statuses, stop = Counter(), threading.Event()

    def ask(url):
        with http(url) as client:
            while not stop.wait(0.04):
                try:
                    statuses[client.post("/v1/detect", content=PHOTO).status_code] += 1
                except Exception as error:
                    statuses[type(error)] += 1

    threads = [threading.Thread(target=ask, args=(url,)) for url in urls]
    for thread in threads:
        thread.start()
    try:
        yield statuses
    finally:
        stop.set()
        for thread in threads:
            thread.join()


def ended(fleet, number):
    return eventually(
        lambda: (row := fleet.status()["rollouts"][number - 1])["state"] in ("done", "rolled_back") and row
    )


def test_a_good_model_reaches_all_with_no_failed_request_and_a_bad_one_stops_at_the_canary(
    fleet, versions, page, tmp_path
):
    first, second, blind = versions
    with contextlib.ExitStack() as stack:
        urls = [stack.enter_context(agent(fleet, f"line-{n}", tmp_path)).url for n in range(3)]

        def serving():
            return {http(url).get("/health").json().get("bundle") for url in urls}

        statuses = stack.enter_context(under_load(urls))
        fleet.roll_out(first, "version 1", "default", PLAN, Expected())
        assert (ended(fleet, 1)["state"], serving()) == ("done", {first.hash})

        before = statuses.copy()
        fleet.roll_out(second, "<i>version 2</i>", "default", PLAN, Expected())
        assert (ended(fleet, 2)["state"], serving()) == ("done", {second.hash})
        fleet.roll_out(blind, "version 3", "default", PLAN, Expected())
        assert "counts differ" in ended(fleet, 3)["reason"]
        eventually(lambda: serving() == {second.hash})
        assert list(statuses - before) == [200]
        sent = [
            row["detail"] for row in fleet.audit(100) if row["subject"] == "rollout 3" and "sent to" in row["detail"]
        ]
        assert [detail.count("line-") for detail in sent] == [1]

        eventually(lambda: {device["state"] for device in fleet.status()["devices"]} == {"current"})
        token = (tmp_path / "fleet" / "operator.token").read_text()
        page.goto(fleet.url.replace("//", f"//operator:{token}@"))
        assert page.locator("#devices tr:has-text('<i>version 2</i>')").count() == 3
        assert page.locator("#rollouts .state").all_inner_texts() == ["rolled back", "done", "done"]
        page.screenshot(path=tmp_path / "fleet.png", full_page=True)


def test_a_controller_that_is_killed_at_each_step_or_has_no_disk_strands_nothing(controller, versions, tmp_path):
    first, second, _ = versions
    start = lambda: controller("--port", port)  # noqa: E731
    port = free_port()
    fleet = Fleet(f"http://127.0.0.1:{port}")
    with contextlib.ExitStack() as stack:
        with start():
            urls = [stack.enter_context(agent(fleet, f"line-{n}", tmp_path)).url for n in range(2)]
            statuses = stack.enter_context(under_load(urls))
            fleet.roll_out(first, "", "default", PLAN.model_copy(update={"waves": [1]}), Expected())
            ended(fleet, 1)
        before = statuses.copy()
        with start() as server:
            resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (0, 0))
            with pytest.raises(InputError):
                fleet.publish(second)
            server.process.kill()
        with start() as server:
            fleet.roll_out(second, "", "default", PLAN, Expected())
            server.process.kill()

        def progress():
            row = fleet.status()["rollouts"][1]
            return row["state"], row["wave"], row["running_it"], len(fleet.audit(100))

        steps = []
        while not steps or steps[-1][0] != "done":
            with start() as server:
                steps.append(eventually(lambda: (now := progress()) not in steps[-1:] and now))
                server.process.kill()
        assert len(steps) >= 4
        assert list(statuses - before) == [200]
        assert {http(url).get("/health").json()["bundle"] for url in urls} == {second.hash}


def test_each_token_opens_only_its_own_doors(fleet, versions):
    mine, _ = (fleet.enrol(name, {}).token for name in ("mine", "other"))
    fleet.publish(versions[0])
    fleet.place("other", {"pin": versions[0].hash})
    with http(fleet.url) as stranger, http(fleet.url, headers={"authorization": f"Bearer {mine}"}) as device:
        for client in (stranger, device):
            for method, path in [
                ("GET", "/"),
                ("GET", "/v1/status"),
                ("DELETE", "/v1/devices/other"),
                ("POST", "/v1/keys"),
            ]:
                assert client.request(method, path).status_code == 401
        assert stranger.get("/v1/updates/metadata/root.json").status_code == 401
        assert device.get(f"/v1/updates/bundles/{versions[0].hash}.zip").status_code == 403
        assert device.post("/v1/poll", content=bytes(10**6)).status_code == 413
        assert device.post("/v1/poll", json={"device": "other"}).json()["bundle"] is None
        assert [row["state"] for row in fleet.status()["devices"]] == ["no model", "offline"]
        fleet.revoke("mine")
        assert device.post("/v1/poll", json={}).status_code == 401
    with pytest.raises(InputError, match="enrolled already"):
        fleet.enrol("other", {})
    with pytest.raises(InputError, match="22:00-05:00"):
        fleet.place("other", {"window": "nights"})


def test_leaving_loopback_needs_tls_which_an_enrolment_trusts(controller, tmp_path, monkeypatch):
    assert "needs TLS" in espalier("fleet", "serve", "--host", "0.0.0.0", status=2).stderr
    with pytest.raises(InputError, match="https://"):
        Fleet("http://fleet.invalid")
    certificate, key = certificate_in(tmp_path)
    with controller("--certificate", certificate, "--key", key) as server:
        assert "cannot be reached" in espalier("fleet", "status", "--url", server.url, status=2).stderr
        monkeypatch.setenv("ESPALIER_FLEET_CA", certificate.read_text())
        espalier("fleet", "enroll", "pi", "--url", server.url, "--window", "22:00-05:00", cwd=tmp_path)
        assert (tmp_path / "pi.enrolment").stat().st_mode & 0o777 == 0o600
        enrolment = Enrolment.load(tmp_path / "pi.enrolment")
        assert Link(enrolment.controller, enrolment.token, enrolment.authority).ask("POST", "/v1/poll", json={})
        assert http(server.url, verify=ssl.create_default_context(cafile=certificate)).get("/health").is_success


def test_a_rollback_reverts_the_champion_and_the_next_run_does_not_ship_it_again(controller, project, bundle):
    with controller("--project", project) as server:
        assert "no rollout to pause" in espalier("fleet", "pause", "--url", server.url, status=2).stderr
        arguments = (
            "run",
            "--project",
            project,
            "--json",
            "-S",
            f"fleet.url={server.url}",
            "-S",
            "report.heatmaps=false",
        )
        assert json.loads(espalier(*arguments).stdout)["rollout"] == 1
        Fleet(server.url).command(1, "rollback", "It rejects good trays.")

        def versions():
            return json.loads(espalier("registry", "list", "--json", cwd=project).stdout)

        assert eventually(lambda: versions()[0]["blocked"]) == "It rejects good trays."
        assert not versions()[0]["champion"]
        # Other thresholds make another bundle of the same weights.
        again = json.loads(espalier(*arguments, "-S", "thresholds.recall=0.5").stdout)
        assert (again["version"], again["verdict"], again["rollout"]) == (2, "reject", None)
        assert "It rejects good trays" in again["reason"]
        for refused in (("registry", "promote", 2), ("fleet", "rollout", 1)):
            assert "blocked" in espalier(*refused, cwd=project, status=2).stderr
        assert "rolled_back" in espalier("fleet", "status", cwd=project).stdout
