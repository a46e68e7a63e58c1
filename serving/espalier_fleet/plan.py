"""How a rollout proceeds, and what an operator asks for."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, PositiveFloat, PositiveInt, field_validator

Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9][\w.-]{0,62}$")]


class Plan(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True)

    groups: list[Name] = Field(default=[])
    """The groups of devices that get new models. If empty: all."""
    waves: list[Annotated[float, Field(gt=0, le=1)]] = Field(default=[0.02, 0.25, 1.0], min_length=1, max_length=20)
    """The share of the devices that have the model after each wave. The first, the canary, is at least one device."""
    soak_seconds: float = Field(default=1800, ge=0)
    """How long a wave runs the model before the next begins."""
    patience_seconds: PositiveFloat = 1800
    """How long a wave waits for a device to install, before it goes on without."""
    min_frames: PositiveInt = 100
    """The canary passes only after this many frames."""
    min_objects: NonNegativeInt = 10
    """And this many objects, as an empty belt tells nothing. 0 suits a line where they are rare."""
    tolerance: float = Field(default=0.05, ge=0, lt=1)
    """The share of devices that may fail before all roll back. In the canary none may."""
    max_latency_ms: PositiveFloat | None = None
    """A device whose median time for a frame, decoding included, is above this has failed."""

    @field_validator("waves")
    @classmethod
    def _grow_to_all(cls, waves: list[float]) -> list[float]:
        if waves != sorted(set(waves)) or waves[-1] != 1:
            raise ValueError("the shares must grow, and end with 1")
        return waves


class Expected(BaseModel, allow_inf_nan=False):
    """What the gate saw of the new model beside the champion."""

    count_gap: float = Field(default=0.1, ge=0, le=1)
    slowdown: PositiveFloat = 1
    bundle: str | None = Field(default=None, description="That champion")
