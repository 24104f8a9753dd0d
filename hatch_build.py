"""Put the dashboard and the sample inside `darkfigure/app/` in a wheel."""

from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

APP_PARTS = ("dashboard.py", "pages", ".streamlit", "data/sample")


class AppFiles(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # An editable install runs the checkout's own files; copies would go stale.
        if version != "editable":
            build_data["force_include"] |= {part: f"darkfigure/app/{part}" for part in APP_PARTS}
