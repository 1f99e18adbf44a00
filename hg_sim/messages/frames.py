"""The names of the coordinate frames."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Frames:
    prefix: str = ""
    """Keeps two simulators' frames apart."""

    @property
    def world(self) -> str:
        """East, north, up from the site's origin, with z the height above the sea."""
        return f"{self.prefix}map"

    @property
    def body(self) -> str:
        """Forward along the keel, left, up, from the pilot's feet."""
        return f"{self.prefix}base_link"

    @property
    def nadir(self) -> str:
        """At the pilot's feet with x straight down, the axis along which a Range measures."""
        return f"{self.prefix}nadir"
