"""A project: a git and DVC repository that holds `params.yaml` and `dvc.yaml`."""

import contextlib
import shutil
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from espalier_edge.errors import InputError
from espalier_edge.files import write_text
from espalier_fleet.storage import S3_SCHEME
from espalier_pipelines import dvc_pipeline
from espalier_pipelines.params import as_yaml, load, read_document, with_changes
from espalier_pipelines.repository import make_repository
from espalier_pipelines.settings import PARAMS_FILE, Settings

DEFAULT_FOLDER = Path("espalier-project")


@dataclass(frozen=True)
class Project:
    folder: Path

    @classmethod
    def at(cls, folder: Path | None) -> Project:
        """With no folder named: the working directory if it is a project, or else one inside it."""
        if folder is None:
            folder = Path() if cls(Path()).exists() else DEFAULT_FOLDER
        return cls(folder.expanduser().resolve())

    @classmethod
    def if_any(cls, folder: Path | None) -> Project:
        """For commands that can do without: only one that is named must exist."""
        return cls.at(folder).require() if folder else cls.at(None)

    def exists(self) -> bool:
        pipeline = self.folder / dvc_pipeline.DVC_FILE
        return pipeline.is_file() and pipeline.read_bytes().startswith(dvc_pipeline.HEADER[:40].encode())

    def require(self) -> Project:
        if not self.exists():
            # The default folder is no name that the user has typed.
            folder = Path.cwd() if self.folder == DEFAULT_FOLDER.resolve() else self.folder
            raise InputError(f"{folder} is not an Espalier project. Go to one, or name it with --project.")
        return self

    def settings(self, changes: Mapping[str, Any] | None = None) -> Settings:
        return load(self.folder / PARAMS_FILE, changes)

    def resolve(self, path: str) -> Path:
        """Where a path in the settings points."""
        return (self.folder / Path(path).expanduser()).resolve()

    def locate(self, source: str) -> str:
        return source if source.startswith(S3_SCHEME) else str(self.resolve(source))

    def portable(self, path: str) -> str:
        """How the settings name a path from the command line: relative if it is inside, else absolute."""
        if path.startswith(S3_SCHEME):
            return path
        absolute = Path(path).expanduser().resolve()
        return (absolute.relative_to(self.folder) if absolute.is_relative_to(self.folder) else absolute).as_posix()

    def with_portable_paths(self, changes: Mapping[str, Any]) -> dict[str, Any]:
        """Paths in these changes are relative to where they were typed."""

        def portable(value: Any) -> Any:
            if isinstance(value, dict):
                return {key: portable(item) for key, item in value.items()}
            if isinstance(value, list):
                return [portable(item) for item in value]
            return self.portable(value) if value and isinstance(value, str) else value

        paths = ("data.source", "weights", "profiles", "registry.store", "resume.folder")
        return {
            key: portable(value) if key.startswith(paths) or key.endswith(".teacher_checkpoint") else value
            for key, value in changes.items()
        }

    def prepare(self, changes: Mapping[str, Any]) -> Settings:
        """Make the project or bring it up to date, and store the changes. A mistake leaves no trace."""
        settings = self.settings(changes)
        self._check_place(settings)
        self._write(dvc_pipeline.DVC_FILE, dvc_pipeline.render())
        self._write(PARAMS_FILE, as_yaml(with_changes(read_document(self.folder / PARAMS_FILE), changes)))
        if not (self.folder / ".dvc").exists() or not (self.folder / ".git").exists():
            make_repository(self.folder)
        return settings

    @contextlib.contextmanager
    def entered(self) -> Iterator[None]:
        """Work in the project's folder, as the only Espalier that does."""
        lock = FileLock(self.folder / ".dvc" / "tmp" / "espalier.lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise InputError(f"Another run is using {self.folder}. Wait for it, or name another project.") from None
        try:
            with contextlib.chdir(self.folder):
                yield
        finally:
            lock.release()

    def _check_place(self, settings: Settings) -> None:
        for source in settings.data.sources:
            if self.folder.is_relative_to(self.resolve(source)):
                raise InputError(
                    f"The project, {self.folder}, would lie inside the data, {source}, which is never written "
                    "to. Name a folder elsewhere with --project."
                )
        if (self.folder / dvc_pipeline.DVC_FILE).exists() and not self.exists():
            raise InputError(f"{self.folder} has another pipeline's dvc.yaml. Name another folder with --project.")
        if not shutil.which("git"):
            raise InputError("git is not installed, and DVC needs it. Install git.")

    def _write(self, name: str, text: str) -> None:
        path = self.folder / name
        try:
            if not path.exists() or path.read_bytes() != text.encode():
                write_text(path, text)
        except OSError as error:
            raise InputError(
                f"{path} cannot be written ({error.strerror}). Name another folder with --project."
            ) from error
