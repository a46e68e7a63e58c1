"""Makes a project's folder a git and DVC repository."""

import subprocess
from functools import partial
from pathlib import Path

from espalier_edge.files import write_text
from espalier_pipelines.dvc_driver import dvc
from espalier_pipelines.dvc_pipeline import DVC_FILE
from espalier_pipelines.graph import OUTPUTS, STORE
from espalier_pipelines.settings import PARAMS_FILE

GIT_IDENTITY = {"user.name": "Espalier", "user.email": "espalier@localhost"}
"""For commits where no person is known."""

_DVC_CONFIG = "[core]\n    analytics = false\n    check_update = false\n"
_IGNORED = ("/data/raw/*", f"/{OUTPUTS}/", f"/{STORE}/", "/registry/", "*.enrolment")
_TRACKED = (".dvc", ".dvcignore", ".gitignore", DVC_FILE, PARAMS_FILE)


def make_repository(folder: Path) -> None:
    git = partial(_git, folder)
    git("init", "--quiet")
    if not (folder / ".dvc").exists():
        dvc(folder, "init")
        write_text(folder / ".dvc" / "config", _DVC_CONFIG)
    ignore = folder / ".gitignore"
    lines = ignore.read_text(encoding="utf-8").splitlines() if ignore.exists() else []
    if missing := [line for line in _IGNORED if line not in lines]:
        write_text(ignore, "\n".join([*lines, *missing, ""]))
    git("add", "--", *_TRACKED)
    # Experiments need a commit to start from. A repository that has one is the user's to commit to.
    if git("rev-parse", "--verify", "HEAD", check=False).returncode:
        anonymous = git("var", "GIT_COMMITTER_IDENT", check=False).returncode
        identity = [word for key, value in GIT_IDENTITY.items() for word in ("-c", f"{key}={value}") if anonymous]
        git(*identity, "commit", "--quiet", "-m", "Start an Espalier project", "--", *_TRACKED)


def _git(folder: Path, *arguments: str, check: bool = True) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(["git", *arguments], cwd=folder, capture_output=True, text=True, check=False)
    if check and done.returncode:
        raise SystemExit(f"git failed in {folder}:\n{done.stderr}")
    return done
