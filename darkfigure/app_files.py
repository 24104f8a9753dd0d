"""Where the dashboard's scripts and the sample are, in a wheel or in a checkout."""

from pathlib import Path

STUDY_VARIABLE = "DARKFIGURE_STUDY"  # names the study that the dashboard opens first


def app_root() -> Path:
    package = Path(__file__).resolve().parent
    return package / "app" if (package / "app").is_dir() else package.parent
