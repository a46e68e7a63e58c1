"""The data's history: which split each photo was ever given, and the tables of every data version."""

from pathlib import Path

import pandas as pd

from espalier.data.dataset import Dataset
from espalier_edge.errors import InputError
from espalier_edge.files import atomically, read_versioned, write_json

FORMAT = 1
COLUMNS = ["photo", "file", "split"]

_DESCRIPTION_FILE = "history.json"


def empty_ledger() -> pd.DataFrame:
    return pd.DataFrame(columns=COLUMNS, dtype="str")


class History:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        description = folder / _DESCRIPTION_FILE
        self.versions: list[str] = read_versioned(description, FORMAT)["versions"] if description.exists() else []

    def ledger(self, name: str) -> pd.DataFrame:
        path = self._ledger_path(name)
        return pd.read_parquet(path) if path.exists() else empty_ledger()

    def record(self, name: str, ledger: pd.DataFrame, dataset: Dataset) -> None:
        version = dataset.hash()
        if version not in self.versions:
            dataset.save(self._folder / "versions" / version)
        with atomically(self._ledger_path(name)) as partial:
            ledger.to_parquet(partial, index=False)
        self.versions = [*(known for known in self.versions if known != version), version]
        write_json(self._folder / _DESCRIPTION_FILE, {"format": FORMAT, "versions": self.versions})

    def dataset(self, version: str) -> Dataset:
        if version not in self.versions:
            raise InputError(
                f"{self._folder} holds no data version {version}. Use the project that trained the model, "
                "and fetch its data with `dvc pull`."
            )
        return Dataset.load(self._folder / "versions" / version)

    def before(self, dataset: Dataset) -> Dataset | None:
        """The latest version to which this data adds photos: mending a refused batch does not make it the norm."""
        earlier = map(self.dataset, reversed(self.versions))
        return next((old for old in earlier if not dataset.images["photo"].isin(old.images["photo"]).all()), None)

    def _ledger_path(self, name: str) -> Path:
        return self._folder / "ledgers" / f"{name}.parquet"
