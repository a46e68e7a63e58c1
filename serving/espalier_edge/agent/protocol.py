"""What a device and its fleet's controller tell each other."""

from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field, NonNegativeFloat, NonNegativeInt, ValidationError

from espalier_edge.errors import InputError
from espalier_edge.files import read_versioned

FORMAT = 1
LONGEST_REMARK = 500

Hash = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
Remark = Annotated[str, Field(max_length=LONGEST_REMARK)]


def target_of(bundle: str) -> str:
    """A bundle's name in the signed repository."""
    return f"{bundle}.zip"


class Enrolment(BaseModel):
    """The one file that a device is given."""

    format: int = FORMAT
    controller: str
    device: str
    token: str = Field(repr=False)
    root: str = Field(description="TUF's root metadata, from which all trust in updates starts")
    authority: str | None = Field(default=None, description="The PEM certificate that vouches for the controller")

    @classmethod
    def load(cls, path: Path) -> "Enrolment":
        try:
            return cls.model_validate(read_versioned(path, FORMAT))
        except ValidationError:
            raise InputError(f"{path} is not an enrolment. Make one with `espalier fleet enroll`.") from None


class Comparison(BaseModel, allow_inf_nan=False):
    """A model and the one before it, on the same frames, over the classes that they share."""

    frames: NonNegativeInt = 0
    objects: NonNegativeInt = Field(default=0, description="The sum of the larger of each two counts")
    differing: NonNegativeInt = Field(default=0, description="The sum of their differences")
    new_ms: NonNegativeFloat = 0
    old_ms: NonNegativeFloat = 0

    def with_frame(self, new: dict[str, int], old: dict[str, int]) -> "Comparison":
        pairs = [(new[label], old[label]) for label in new.keys() & old.keys()]
        objects, differing = sum(map(max, pairs)), sum(abs(ours - theirs) for ours, theirs in pairs)
        totals = {"frames": self.frames + 1, "objects": self.objects + objects, "differing": self.differing + differing}
        return self.model_copy(update=totals)

    @property
    def count_gap(self) -> float:
        """0 where the counts agree, and 1 where one model finds nothing."""
        return self.differing / max(self.objects, 1)


class Failure(BaseModel):
    bundle: Hash
    rollout: int
    reason: Remark


class Report(BaseModel, allow_inf_nan=False):
    """The counts are since the model was installed, or the agent started."""

    bundle: Hash | None = None
    previous: Hash | None = None
    runtime: Remark = ""
    frames: NonNegativeInt = 0
    errors: NonNegativeInt = 0
    median_ms: NonNegativeFloat | None = None
    comparison: Comparison = Comparison()
    failure: Failure | None = None
    trouble: Remark | None = Field(default=None, description="What may pass, such as a full disk")


class Orders(BaseModel):
    bundle: Hash | None = Field(default=None, description="None: keep what you have")
    rollout: int = 0
    on_trial: bool = False
    withdrawn: list[Hash] = Field(default=[], description="Of the device's two bundles, those that it must not run")
    poll_seconds: float = Field(default=30, gt=0, le=3600)
