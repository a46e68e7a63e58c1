"""Where a cluster's runs go, and what their pods get."""

from typing import Annotated

from pydantic import Field, NonNegativeInt, PositiveFloat

from espalier.section import PublicUrl, Section

Quantity = Annotated[str, Field(pattern=r"^\d+(\.\d+)?([KMGT]i?)?$")]


class Pod(Section):
    """None leaves what a broader key has set."""

    gpus: NonNegativeInt | None = None
    cpus: PositiveFloat | None = None
    memory: Quantity | None = None
    retries: NonNegativeInt | None = None
    node_selector: dict[str, str] | None = None
    tolerations: list[str] | None = None
    pull_secrets: list[str] | None = None
    secrets: dict[str, list[str]] = Field(default={})


class ClusterSettings(Section):
    host: PublicUrl | None = None
    """The address of Kubeflow Pipelines' API."""
    namespace: str | None = None
    """Your profile's namespace, if Kubeflow has several users."""
    image: str = Field(default="espalier:0.1.0", min_length=1)
    """The training image."""
    store: str | None = None
    """An `s3://` prefix through which the pods pass their results. It also keeps the photos and the ledger."""
    git_remote: PublicUrl | None = None
    """The project's git repository. If set, each run is pushed there as a DVC experiment."""
    pods: dict[str, Pod] = Field(default={})
    """Resources, by `default`, `training`, `timing`, a stage, a slot or `stage@slot`. See [pods](cluster.md#pods)."""
