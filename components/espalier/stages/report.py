"""Writes the run's result: a page for people, and a summary for programs."""

from pathlib import Path

from espalier.data.findings import load_findings
from espalier.report.page import render_page
from espalier_edge.bundle import Bundle
from espalier_edge.files import read_json, write_json, write_text


def run(validation: Path, winner: Path, decision: Path, registration: Path, report: Path) -> None:
    bundle = Bundle.open(winner / "bundle")
    judged, registered = read_json(decision / "decision.json"), read_json(registration / "registration.json")
    page = render_page(
        bundle,
        judged,
        registered["version"],
        read_json(winner / "leaderboard.json"),
        read_json(validation / "splits.json"),
        load_findings(validation),
    )
    write_text(report / "report.html", page)
    write_json(
        report / "summary.json",
        {
            **registered,
            "recipe": bundle.manifest.recipe,
            "step": bundle.manifest.lineage["step"],
            "verdict": judged["verdict"],
            "reason": judged["reason"],
            "report": str((report / "report.html").resolve()),
            **{name: judged["test"][name] for name in ("map50", "map50_95", "precision", "recall", "f1")},
            "latency_ms": bundle.manifest.metrics["latency"]["median_ms"],
            **bundle.manifest.metrics["size"],
            "synthetic": bundle.manifest.synthetic,
        },
    )
