"""All the settings, as `params.yaml` holds them."""

import difflib
import re
from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, Field, PositiveFloat, ValidationError, ValidationInfo, field_validator
from pydantic.fields import FieldInfo
from pydantic_core import ErrorDetails

from espalier.compression.settings import CompressSettings, Int8Settings
from espalier.data.settings import CheckSettings, DataSettings, SplitSettings
from espalier.evaluation.settings import GateSettings, Profile, SelectSettings, ThresholdSettings
from espalier.models.designs import Stock
from espalier.models.settings import ModelSettings
from espalier.recipes import RECIPES, Recipe, changed
from espalier.registry.settings import FleetSettings, RegistrySettings
from espalier.report.settings import ReportSettings
from espalier.search.settings import FINALISTS, SEARCH_SLOTS, Budget, SearchSettings
from espalier.section import PlainName, Section
from espalier.training.settings import AugmentSettings, ResumeSettings, TrainSettings
from espalier_edge.errors import InputError
from espalier_edge.profiles import LOCAL
from espalier_edge.runtimes import RuntimeName
from espalier_pipelines.cluster.settings import ClusterSettings

PARAMS_FILE = "params.yaml"


def _known(name: str, info: ValidationInfo) -> str:
    # Variants with mistakes of their own are not in `info.data`, and have been named already.
    if "variants" in info.data and name not in (names := [*RECIPES, *info.data["variants"], *SEARCH_SLOTS]):
        raise ValueError(f"there is no such recipe; choose from {', '.join(names)}")
    return name


def _stock(name: str, info: ValidationInfo) -> str:
    known = RECIPES | info.data.get("variants", {})
    if name in SEARCH_SLOTS or (name in known and not isinstance(known[name].detector, Stock)):
        raise ValueError("only a stock detector can start from a .pt file")
    return name


RecipeName = Annotated[str, AfterValidator(_known)]
StockRecipeName = Annotated[RecipeName, AfterValidator(_stock)]


class Settings(Section):
    data: DataSettings = DataSettings()
    split: SplitSettings = SplitSettings()
    checks: CheckSettings = CheckSettings()
    variants: dict[PlainName, Recipe] = Field(default={})
    """Changes to a recipe, or under a new name to its `base`. See [recipes](recipes.md#variants)."""
    recipes: list[RecipeName] = Field(default=list(SEARCH_SLOTS), min_length=1)
    """The graph's slots: those of the [search](search.md), any that `espalier models` lists, or variants."""
    latency_ms: PositiveFloat | None = None
    """The longest that a photo may take, on the machine that runs the pipeline."""
    profiles: dict[PlainName, Profile] = Field(default={})
    """Kinds of device, each with the `file` that it measured and perhaps its own `latency_ms`. Each gets a winner."""
    search: SearchSettings = SearchSettings()
    budget: Budget = Budget()
    warm_start: Annotated[str, Field(pattern="^[0-9a-f]{64}$")] | None = None
    """The registered bundle that the `champion` slot trains on from. A run sets it when the data has changed."""
    weights: dict[StockRecipeName, str] = Field(default={})
    """For a stock detector's recipe, an ultralytics `.pt` file to start from. The others start from scratch."""
    model: ModelSettings = ModelSettings()
    augment: AugmentSettings = AugmentSettings()
    train: TrainSettings = TrainSettings()
    compress: CompressSettings = CompressSettings()
    resume: ResumeSettings = ResumeSettings()
    runtimes: list[RuntimeName] = Field(default=["onnxruntime", "openvino", "ncnn"])
    """Those to export for. ONNX Runtime always is."""
    int8: Int8Settings = Int8Settings()
    thresholds: ThresholdSettings = ThresholdSettings()
    select: SelectSettings = SelectSettings()
    gate: GateSettings = GateSettings()
    registry: RegistrySettings = RegistrySettings()
    report: ReportSettings = ReportSettings()
    fleet: FleetSettings = FleetSettings()
    cluster: ClusterSettings = ClusterSettings()

    @field_validator("recipes")
    @classmethod
    def _distinct(cls, recipes: list[str]) -> list[str]:
        if len(set(recipes)) < len(recipes):
            raise ValueError("a recipe is named twice")
        if FINALISTS[1] in recipes and FINALISTS[0] not in recipes:
            raise ValueError(f"{FINALISTS[1]} needs {FINALISTS[0]}")
        return recipes

    @field_validator("variants", mode="before")
    @classmethod
    def _on_their_bases(cls, variants: object) -> object:
        if not isinstance(variants, dict):
            return variants
        return {name: _on_its_base(name, changes) for name, changes in variants.items() if changes is not None}

    @field_validator("weights", "profiles", mode="before")
    @classmethod
    def _without_nulls(cls, named: object) -> object:
        return {name: value for name, value in named.items() if value} if isinstance(named, dict) else named

    @field_validator("profiles", mode="before")
    @classmethod
    def _file_alone(cls, profiles: object) -> object:
        if not isinstance(profiles, dict):
            return profiles
        if LOCAL in profiles:
            raise ValueError(f"`{LOCAL}` is the machine that runs the pipeline; give the profile another name")
        return {name: {"file": value} if isinstance(value, str) else value for name, value in profiles.items()}


def _on_its_base(name: str, changes: object) -> object:
    if not isinstance(changes, dict):
        return changes
    if name in SEARCH_SLOTS:
        raise ValueError(f"{name} is a slot of the search; give the variant another name")
    own = dict(changes)
    base = own.pop("base", name)
    if isinstance(base, str) and base in RECIPES:
        return changed(RECIPES[base], own)
    if "base" in changes or "detector" not in own:
        raise ValueError(f"{name} needs a `detector`, or a `base` from {', '.join(RECIPES)}")
    return own


def fields(section: type[Section] = Settings, prefix: str = "") -> Iterator[tuple[str, FieldInfo]]:
    """Every setting, by its dotted name."""
    for name, field in section.model_fields.items():
        if isinstance(field.default, Section):
            yield from fields(type(field.default), f"{prefix}{name}.")
        else:
            yield prefix + name, field


def validate(document: Mapping[str, Any], origin: str) -> Settings:
    try:
        return Settings.model_validate(document)
    except ValidationError as error:
        mistakes = "\n".join(f"  {_describe(detail)}" for detail in error.errors())
        raise InputError(f"these settings in {origin} need correcting:\n{mistakes}") from error


def _describe(detail: ErrorDetails) -> str:
    key = ".".join(str(part) for part in detail["loc"] if part != "[key]")
    key = re.sub(r"^(variants\..*\.(detector|teacher))\.\w+", r"\1", key)  # pydantic puts the family after these
    if detail["type"] == "extra_forbidden":
        while isinstance(detail["input"], dict) and len(detail["input"]) == 1:
            ((inner, detail["input"]),) = detail["input"].items()
            key += f".{inner}"
        names = [name for name, _ in fields()]
        close = [name for name in names if name.endswith(f".{key}")] or difflib.get_close_matches(key, names, 1)
        return f"{key}: there is no such setting. " + (f"Did you mean {close[0]}?" if close else "Remove it.")
    secret = isinstance(detail["input"], str) and "://" in detail["input"]
    value = "" if secret or isinstance(detail["input"], dict) else f" = {detail['input']!r}"
    return f"{key}{value}: {detail['msg'].removeprefix('Value error, ')}."
