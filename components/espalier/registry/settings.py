"""Where models are registered."""

from pydantic import Field

from espalier.section import PlainName, Section


class RegistrySettings(Section):
    folder: str = Field(default="registry", min_length=1)
    """Holds MLflow's SQLite database and the bundles; absolute, or relative to the project."""
    model: PlainName = "detector"
    """The registered model's name in MLflow. Each name has one champion."""
