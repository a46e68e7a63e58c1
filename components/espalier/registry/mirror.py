"""Shows the registry in MLflow, which cannot compare and swap an alias, so it follows the index and decides nothing."""

import logging
import os
from collections.abc import Callable
from functools import cached_property
from typing import Any

from espalier.console import console
from espalier.registry.index import Index, Version
from espalier_edge.errors import InputError
from espalier_edge.profiles import LOCAL


class Mirror:
    def __init__(self, uri: str | None, name: str) -> None:
        self.uri, self._name = uri, name

    def check(self) -> None:
        if self.uri and not self.uri.startswith("sqlite:"):
            try:
                self._model()
            except Exception as error:  # MLflow wraps some errors and not others
                raise InputError(
                    f"registry.mlflow: {self.uri} cannot be used ({type(error).__name__}). Check the address, and "
                    "MLFLOW_TRACKING_USERNAME and MLFLOW_TRACKING_PASSWORD or MLFLOW_TRACKING_TOKEN."
                ) from error

    def reflect(self, index: Index, source_of: Callable[[Version], str]) -> bool:
        """Whether it worked. The next change tries again."""
        try:
            self._reflect(index, source_of)
        except Exception as error:
            console.print(f"The registry is up to date, but MLflow could not be told ({type(error).__name__}).")
            return False
        return True

    def _reflect(self, index: Index, source_of: Callable[[Version], str]) -> None:
        client, name = self._client, self._name
        aliases = (self._model() or client.create_registered_model(name)).aliases or {}
        listed = {each.tags.get("bundle_hash"): each for each in client.search_model_versions(f"name = '{name}'")}
        for version in index.versions:
            last = version.decisions[-1]
            tags = {"bundle_hash": version.bundle, "espalier_version": str(version.number), "recipe": version.recipe}
            tags |= {
                "verdict": last["verdict"],
                "reason": last["reason"],
                "blocked": str(version.number in index.blocked),
            }
            if version.bundle not in listed:
                listed[version.bundle] = client.create_model_version(name, source_of(version), tags=tags)
            for key, value in tags.items() - listed[version.bundle].tags.items():
                client.set_model_version_tag(name, str(listed[version.bundle].version), key, value)
        for profile in index.reigns:
            alias = "champion" if profile == LOCAL else f"champion-{profile}"
            if champion := index.champion(profile):
                client.set_registered_model_alias(name, alias, str(listed[champion.bundle].version))
            elif alias in aliases:
                client.delete_registered_model_alias(name, alias)

    def _model(self) -> Any:
        return next(iter(self._client.search_registered_models(f"name = '{self._name}'")), None)

    @cached_property
    def _client(self) -> Any:
        # Left alone, it takes minutes to give up on a server that is down.
        os.environ.setdefault("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "1")
        os.environ.setdefault("MLFLOW_HTTP_REQUEST_TIMEOUT", "20")
        from mlflow import MlflowClient

        for chatty in ("mlflow", "alembic"):
            logging.getLogger(chatty).setLevel(logging.WARNING)
        return MlflowClient(tracking_uri=self.uri, registry_uri=self.uri)
