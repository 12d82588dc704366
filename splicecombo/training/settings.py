"""What a user can choose about training."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from splicecombo.core.regions import Regions
from splicecombo.stages.methods import build_stages


class Settings(NamedTuple):
    method: str
    regions: Regions | None
    context: bool
    seed: int
    sampling: Mapping[str, Any]
    stages: Mapping[str, Any]

    @classmethod
    def from_options(cls, *options: Any) -> "Settings":
        settings = cls(*options)
        build_stages(settings.method, "donor", 0, **settings.stages)
        return settings
