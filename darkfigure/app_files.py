"""Where the dashboard's scripts and the sample are, in a wheel or in a checkout."""

from pathlib import Path


def app_root() -> Path:
    package = Path(__file__).resolve().parent
    return package / "app" if (package / "app").is_dir() else package.parent
