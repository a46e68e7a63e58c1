"""Settings for thresholds, for choosing among the candidates, and for the gate."""

from typing import Annotated, Literal

from pydantic import Field, PositiveFloat, PositiveInt

from espalier.section import Section, Share

Recall = Annotated[float, Field(gt=0, le=1)]


class ThresholdSettings(Section):
    recall: Recall | None = None
    """Each class's threshold is the highest that finds this share of it on val. If unset: the one with the best F1."""
    class_recall: dict[str, Recall] = Field(default={})
    """The same, for single classes."""

    def recall_of(self, name: str) -> float | None:
        return self.class_recall.get(name, self.recall)


class SelectSettings(Section):
    by: Literal["speed", "accuracy", "weighted_score"] = "speed"
    """Within the latency limit: the fastest that is accurate enough, the most accurate, or the papers' score."""
    margin: Share = 0.01
    """Accurate enough is an mAP50-95 on val within this of the best, and not below the stock baseline's."""


class Profile(Section):
    file: str = Field(min_length=1)
    """What `espalier-edge measure` wrote on the device."""
    latency_ms: PositiveFloat | None = None
    """The latency limit there."""


class GateSettings(Section):
    min_map50: float = Field(default=0.25, gt=0, le=1)
    """No model becomes champion with a lower mAP50 on test."""
    margin: Share = 0.01
    """A challenger whose mAP50-95 is surely within this of the champion's is no worse."""
    min_speedup: float = Field(default=0.1, gt=0, lt=1)
    """One that is no worse wins if its latency is lower by at least this share."""
    class_drop: Share = 0.2
    """A class's floor is the champion's AP50 for it less this, and at least half of the champion's."""
    class_floors: dict[str, Share] = Field(default={})
    """Higher floors, for single classes."""
    min_class_boxes: PositiveInt = 20
    """A class with fewer boxes in test is not judged by itself."""
    min_groups: int = Field(default=8, ge=2)
    """With fewer independent groups of labelled test photos, the gate leaves the choice to you."""
