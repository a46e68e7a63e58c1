"""The controller's decisions, on a clock of the test's own."""

import sqlite3
from datetime import UTC, datetime

import pytest

from espalier_edge.agent.protocol import Comparison, Failure, Report
from espalier_edge.errors import InputError
from espalier_fleet.controller import Controller
from espalier_fleet.plan import Expected, Plan
from espalier_fleet.records import Order, Placement

OLD, NEW = "a" * 64, "b" * 64
PLAN = Plan(waves=[0.1, 0.5, 1], soak_seconds=100, patience_seconds=300, min_frames=20)
AGREEING = Comparison(frames=50, objects=500, differing=20, new_ms=5, old_ms=5)


class Plant:
    """Devices that install whatever they are told at once."""

    def __init__(self, folder, count=10):
        self.folder, self.now = folder, datetime(2030, 1, 1, 12, tzinfo=UTC).timestamp()
        self.restart()
        self.running, self.offline, self.on_new = {f"d{n}": None for n in range(count)}, set(), {}
        for name in self.running:
            self.controller.enrol(name, Placement(), again=False)
        for bundle in (OLD, NEW):
            self.controller.repository.publish(bundle, bundle.encode())
        self.controller.start(Order(bundle=OLD, plan=Plan(waves=[1], soak_seconds=0)), again=False)
        self.wait(150)

    def restart(self):
        self.controller = Controller(self.folder, 30, lambda: self.now)

    def start(self, **order):
        return self.controller.start(Order(**{"bundle": NEW, "plan": PLAN} | order), again=True)

    def wait(self, seconds):
        for _ in range(seconds // 30):
            self.now += 30
            for name in self.running.keys() - self.offline:
                facts = {"bundle": self.running[name], "frames": 500}
                if self.running[name] == NEW:
                    facts |= {"previous": OLD, "comparison": AGREEING} | self.on_new.get(
                        name, self.on_new.get("all", {})
                    )
                orders = self.controller.poll(self.controller.devices[name], Report(**facts))
                self.running[name] = orders.bundle or self.running[name]
            self.controller.tick()

    def updated(self):
        return {name for name, bundle in self.running.items() if bundle == NEW}

    @property
    def rollout(self):
        return list(self.controller.rollouts.values())[-1]


@pytest.fixture
def plant(tmp_path):
    return Plant(tmp_path)


def test_a_good_model_goes_out_in_waves_across_restarts(plant):
    plant.start()
    counts = []
    while plant.rollout.active:
        plant.wait(60)
        plant.restart()
        counts.append(len(plant.updated()))
    assert (plant.rollout.state, sorted(set(counts))) == ("done", [1, 5, 10])
    assert min(counts.count(1), counts.count(5)) >= 2
    assert plant.start().number == plant.rollout.number == 2


@pytest.mark.parametrize(
    ("symptom", "reason"),
    [
        ({"errors": 20}, "failed on 20"),
        ({"comparison": Comparison(frames=30, objects=200, differing=200)}, "counts differ"),
        ({"comparison": AGREEING.model_copy(update={"new_ms": 40})}, "takes 40.0 ms"),
        ({"bundle": OLD, "failure": Failure(bundle=NEW, rollout=2, reason="its self-test fails")}, "self-test"),
    ],
)
def test_a_bad_model_stops_at_the_canary_and_is_blocked(plant, symptom, reason):
    plant.on_new["all"] = symptom
    plant.start()
    plant.wait(900)
    assert (plant.rollout.state, len(plant.rollout.members), plant.updated()) == ("rolled_back", 1, set())
    assert reason in plant.rollout.reason
    assert any(reason in row["detail"] for row in plant.controller.database.audit(9))
    assert not plant.controller.repository.holds(NEW)
    plant.restart()
    with pytest.raises(InputError, match="blocked"):
        plant.start()


def test_counts_may_differ_as_much_as_the_gate_saw(plant):
    plant.on_new["all"] = {"comparison": AGREEING.model_copy(update={"differing": 250})}
    plant.start(expected=Expected(count_gap=0.45))
    plant.wait(900)
    assert plant.rollout.state == "done"


def test_counts_are_compared_on_shared_classes_alone():
    assert Comparison().with_frame({"a": 3, "new": 50}, {"a": 4, "gone": 9}).count_gap == 0.25


def test_a_canary_with_too_few_frames_pauses_and_never_passes(plant):
    plant.on_new["all"] = {"comparison": Comparison(frames=3)}
    plant.start()
    plant.wait(3000)
    plant.controller.command(2, "resume", "")
    plant.wait(600)
    assert (plant.rollout.state, len(plant.updated())) == ("paused", 1)
    plant.on_new.clear()
    plant.wait(900)
    assert plant.rollout.state == "done"


def test_offline_devices_block_nothing_and_catch_up(plant):
    plant.start()
    plant.wait(30)
    plant.offline = {*plant.rollout.members, "d9"}
    plant.wait(1200)
    assert (plant.rollout.state, len(plant.updated())) == ("done", 8)
    plant.offline = set()
    plant.wait(30)
    assert len(plant.updated()) == 10


def test_a_model_that_silences_its_devices_goes_no_further(plant):
    plant.start()
    for _ in range(60):
        plant.wait(30)
        plant.offline = plant.updated()
    assert (plant.rollout.state, len(plant.updated())) == ("paused", 2)


def test_an_empty_belt_is_no_evidence(plant):
    plant.on_new["all"] = {"comparison": Comparison(frames=500)}
    plant.start()
    plant.wait(900)
    assert (plant.rollout.state, len(plant.updated())) == ("paused", 1)


def test_a_newer_rollout_sends_no_device_back(plant):
    plant.start()
    plant.wait(300)
    ahead = plant.updated()
    plant.controller.repository.publish("c" * 64, b"c")
    plant.start(bundle="c" * 64)
    plant.wait(60)
    assert OLD not in {plant.running[name] for name in ahead}


def test_with_no_device_online_nothing_passes(plant):
    plant.offline = set(plant.running)
    plant.start()
    plant.wait(3000)
    assert (plant.rollout.state, plant.rollout.wave) == ("running", 0)


def test_pins_groups_profiles_and_windows(plant):
    for name, placement in {
        "d0": Placement(pin=OLD),
        "d1": Placement(group="lab"),
        "d2": Placement(profile="pi"),
        "d3": Placement(window="14:00-14:30 Europe/Oslo"),
    }.items():
        plant.controller.place(name, placement)
    plant.start(plan=PLAN.model_copy(update={"groups": ["default"]}))
    plant.wait(1500)
    assert plant.running.keys() - plant.updated() == {"d0", "d1", "d2", "d3"}
    plant.wait(4500)
    assert (plant.rollout.state, plant.running.keys() - plant.updated()) == ("done", {"d0", "d1", "d2"})
    # The window has closed again, but the way back is always open.
    plant.controller.command(2, "rollback", "Too many false rejects.")
    plant.wait(30)
    assert not plant.updated()


def test_pause_holds_and_abort_sends_back_without_blocking(plant):
    plant.start()
    plant.wait(60)
    plant.controller.command(2, "pause", "")
    plant.wait(900)
    assert len(plant.updated()) == 1
    plant.controller.command(2, "abort", "")
    plant.wait(30)
    assert not plant.updated()
    assert plant.controller.start(Order(bundle=NEW, plan=PLAN), again=False).state == "aborted"
    assert plant.start().state == "running"


def test_one_broken_device_in_a_large_later_wave_rolls_nothing_back(tmp_path):
    plant = Plant(tmp_path, 60)
    plant.start()
    plant.wait(60)
    plant.on_new[min(plant.running.keys() - plant.updated())] = {"errors": 400}
    plant.wait(900)
    assert (plant.rollout.state, len(plant.updated()), len(plant.rollout.excused)) == ("done", 59, 1)


def test_a_full_disk_changes_nothing_that_it_cannot_store(plant):
    plant.start()
    plant.controller.database._connection.execute("PRAGMA query_only = ON")
    with pytest.raises(sqlite3.OperationalError):
        plant.wait(30)
    assert (plant.rollout.members, plant.updated()) == ({}, set())
