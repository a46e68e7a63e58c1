"""Writes the run's result: a page for people, and a summary for programs."""

from importlib.resources import files
from pathlib import Path

from espalier.evaluation.leaderboard import CHOICE_FILE
from espalier.fingerprint import fingerprint
from espalier.report.settings import ReportSettings
from espalier_edge.bundle import Bundle
from espalier_edge.files import digest_of_json, read_json, sha256_of, write_json, write_text
from espalier_edge.profiles import LOCAL

_SCORES = ("map50", "map50_95", "precision", "recall", "f1")


def run(
    report: ReportSettings,
    validation: Path,
    winner: Path,
    registration: Path,
    rollouts: Path,
    history: Path,
    photos: Path,
    summary: Path,
) -> None:
    manifest = Bundle.open(winner / "bundle").manifest
    registered, started = read_json(registration / "registration.json"), read_json(rollouts / "rollouts.json")
    shown = [
        sha256_of(winner / CHOICE_FILE),
        registered,
        started,
        report.model_dump(),
        sha256_of(validation / "findings.json"),
        fingerprint(__name__),
        files("espalier.report").joinpath("page.html").read_text(encoding="utf-8"),
    ]
    page, mark = summary / "report.html", f"<!-- {digest_of_json(shown)} -->"
    if not (page.exists() and page.read_bytes().endswith(mark.encode())):
        from espalier.report.page import render_page  # slow to import, and a repeated run needs none of it

        write_text(page, render_page(report, validation, winner, registered, started, history, photos) + mark)

    results = {
        profile: {
            "version": own["version"],
            "bundle": own["bundle"],
            "verdict": own["decision"]["verdict"],
            "reason": own["decision"]["reason"],
            **{name: own["decision"]["test"][name] for name in _SCORES},
            "latency_ms": own["decision"]["latency"]["median_ms"],
            "measured_on": own["decision"]["latency"],
            "rollout": started.get(profile),
        }
        for profile, own in registered.items()
    }
    write_json(
        summary / "summary.json",
        {
            **results.pop(LOCAL),
            "recipe": manifest.recipe,
            "step": manifest.lineage["step"],
            "report": str(page.resolve()),
            **manifest.metrics["size"],
            "synthetic": manifest.synthetic,
            "profiles": results,
            "unmeasured": read_json(winner / CHOICE_FILE)["unmeasured"],
        },
    )
