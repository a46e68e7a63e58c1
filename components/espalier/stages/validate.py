"""Checks the data against the suite, and stops a bad run before anything trains."""

from pathlib import Path

from espalier.console import console
from espalier.data.checks.suite import run_suite
from espalier.data.dataset import SPLITS
from espalier.data.findings import load_findings, save_findings, stop_on_errors, summarise
from espalier.data.ingest.source_reader import Losses
from espalier.data.ledger import History
from espalier.data.settings import CheckSettings
from espalier.models.settings import ModelSettings
from espalier_edge.files import read_json, write_json


def run(
    checks: CheckSettings,
    model: ModelSettings,
    tables: Path,
    history: Path,
    version: Path,
    validation: Path,
    approval: Path,
) -> None:
    past, current = History(history), read_json(version / "version.json")["hash"]
    dataset = past.dataset(current)
    losses = Losses(**read_json(tables / "losses.json"))
    findings = load_findings(tables) + load_findings(version)
    findings += run_suite(dataset, past.before(dataset), losses, checks, model, validation / "data_docs")

    save_findings(findings, validation)
    parts = {name: dataset.part(name) for name in SPLITS}
    write_json(
        validation / "splits.json",
        {
            name: {
                "photos": len(part.images),
                "groups": part.images["group"].nunique(),
                "boxes": part.box_counts(),
            }
            for name, part in parts.items()
        },
    )
    stop_on_errors(findings)
    if findings:
        console.print(summarise(findings))
    console.print("Photos: " + ", ".join(f"{len(part.images):,} {name}" for name, part in parts.items()))
    # Always the same, so that training waits for this stage without rerunning whenever a finding changes.
    write_json(approval / "approval.json", {"passed": True})
