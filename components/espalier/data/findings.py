"""What was noticed in the data: each repair, drop and doubt, with its file and line."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

from espalier_edge.errors import InputError
from espalier_edge.files import read_json, write_json

Severity = Literal["error", "warning", "info"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "info")

_FINDINGS_FILE = "findings.json"
_SHOWN_OF_A_KIND = 3


@dataclass(frozen=True, slots=True)
class Finding:
    """An error stops a run. `kind` is a stable name for programs; `message` says what to do.

    `file` is empty for a finding about the whole data set.
    """

    severity: Severity
    kind: str
    file: str
    message: str
    line: int | None = None

    def __str__(self) -> str:
        return f"{self.file}{f':{self.line}' if self.line else ''}: {self.message}" if self.file else self.message


def summarise(findings: Iterable[Finding]) -> str:
    """The gravest first, with only the first few of each kind."""
    by_kind = defaultdict(list)
    for finding in sorted(findings, key=lambda finding: SEVERITIES.index(finding.severity)):
        by_kind[finding.severity, finding.kind].append(finding)
    lines = []
    for (severity, _), alike in by_kind.items():
        lines += [f"{severity}: {finding}" for finding in alike[:_SHOWN_OF_A_KIND]]
        if len(alike) > _SHOWN_OF_A_KIND:
            lines.append(f"{severity}: ...and {len(alike) - _SHOWN_OF_A_KIND:,} more like these")
    return "\n".join(lines)


def stop_on_errors(findings: list[Finding]) -> None:
    """Warnings are shown too: they are often the cause, as when too much was left out."""
    if any(finding.severity == "error" for finding in findings):
        grave = summarise(finding for finding in findings if finding.severity != "info")
        raise InputError(f"the data cannot be used as it is.\n{grave}")


def save_findings(findings: Iterable[Finding], folder: Path) -> None:
    write_json(folder / _FINDINGS_FILE, [asdict(finding) for finding in findings])


def load_findings(folder: Path) -> list[Finding]:
    return [Finding(**finding) for finding in read_json(folder / _FINDINGS_FILE)]
