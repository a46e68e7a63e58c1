"""Records each winner in the registry, whatever the verdict; only `promote` moves a champion."""

from pathlib import Path

from espalier.console import console
from espalier.data.dataset import Dataset
from espalier.evaluation.settings import GateSettings
from espalier.registry.index import Decision, StaleVerdictError
from espalier.registry.registry import Registry
from espalier.registry.releasing import Release, entrant_in, winners_in
from espalier.registry.settings import RegistrySettings
from espalier_edge.files import read_json, write_json


def run(
    gate: GateSettings,
    registry: RegistrySettings,
    winner: Path,
    decision: Path,
    photos: Path,
    test_set: Path,
    registration: Path,
) -> None:
    release, registered = Release(gate, Registry(registry), winner, photos, Dataset.load(test_set)), {}
    for profile, judged in read_json(decision / "decision.json").items():
        folder = winners_in(winner)[profile]
        entrant, tested_on = entrant_in(folder), release.test.images["photo"]
        while profile not in registered:
            try:
                version = release.registry.register(
                    entrant.bundle, folder / "checkpoint", entrant.trained_on, tested_on, judged
                )
            except StaleVerdictError:
                console.print("Another run changed the champion meanwhile, so the gate judges again.")
                judged = release.decide(profile)
            else:
                standing = _as_it_stands(
                    judged, version.number, profile in release.registry.index().champion_of(version)
                )
                bundle = release.registry.bundle(version)
                registered[profile] = {"version": version.number, "bundle": str(bundle.path), "decision": standing}
    write_json(registration / "registration.json", registered)


def _as_it_stands(judged: Decision, number: int, reigns: bool) -> Decision:
    """A repeated run meets its old decision, which a person may have overruled since."""
    if judged["verdict"] == "undecided" and not reigns:
        advice = f"To use it all the same, run `espalier registry promote {number}`."
        return judged | {"reason": f"{judged['reason']} {advice}"}
    if reigns == (judged["verdict"] == "promote"):
        return judged
    reason = "It was promoted by hand." if reigns else "Another version was promoted over it by hand."
    return judged | {
        "verdict": "promote" if reigns else "reject",
        "reason": f"{reason} The gate said: {judged['reason']}",
    }
