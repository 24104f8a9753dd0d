"""What the user has agreed may leave this machine. It is stored with the user, so no study can switch it on."""

import os
from pathlib import Path

import msgspec
import platformdirs

from darkfigure.errors import InputError
from darkfigure.files import write_whole

FOLDER_VARIABLE = "DARKFIGURE_CONFIG"


class GeocoderChoice(msgspec.Struct, frozen=True, omit_defaults=True):
    provider: str
    url: str
    seconds_between: float = 1.0
    key: str = ""


class Preferences(msgspec.Struct, frozen=True, omit_defaults=True):
    map_tiles: bool = False
    geocoder: GeocoderChoice | None = None


def preferences_folder() -> Path:
    return Path(os.environ.get(FOLDER_VARIABLE) or platformdirs.user_config_path("darkfigure", appauthor=False))


def load_preferences() -> Preferences:
    path = _path()
    try:
        return msgspec.toml.decode(path.read_bytes(), type=Preferences)
    except FileNotFoundError:
        return Preferences()
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{path} cannot be read ({error}). Mend it, or delete it to switch everything off.") from error


def set_map_tiles(allowed: bool) -> None:
    _save(msgspec.structs.replace(load_preferences(), map_tiles=allowed))


def set_geocoder(choice: GeocoderChoice | None) -> None:
    _save(msgspec.structs.replace(load_preferences(), geocoder=choice))


def _save(preferences: Preferences) -> None:
    # The file may hold a key.
    preferences_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    write_whole(_path(), msgspec.toml.encode(preferences))
    _path().chmod(0o600)


def _path() -> Path:
    return preferences_folder() / "preferences.toml"
