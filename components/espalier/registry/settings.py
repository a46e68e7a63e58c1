"""Where models are registered, and the fleet that gets them."""

from pydantic import Field

from espalier.section import PlainName, PublicUrl, Section
from espalier_fleet.plan import Plan


class RegistrySettings(Section):
    store: str = Field(default="registry", min_length=1)
    """Holds the versions and the record of champions: a folder, absolute or in the project, or an `s3://` prefix."""
    mlflow: PublicUrl | None = None
    """An MLflow server that lists the versions too. If unset: a SQLite file in the store, if that is a folder."""
    model: PlainName = "detector"
    """The registered model's name. Each name has one champion for each device profile."""


class FleetSettings(Section, Plan):
    url: PublicUrl | None = None
    """The controller that rolls each new champion out. If unset, nothing is."""
