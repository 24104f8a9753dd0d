"""The `darkfigure` command."""

import gc
import io
import os
import sys
from collections.abc import Callable
from functools import wraps
from importlib import import_module
from pathlib import Path

import typer

from darkfigure.errors import InputError, as_input_errors, printable
from darkfigure.files import user_path

COMMANDS = ("dashboard", "build", "export", "replies", "extract", "report", "train", "evaluate", "fetch", "geocoder")


def make_app(names: tuple[str, ...] = COMMANDS) -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback(help="Find incidents in local news that have no police record, and map both.")(lambda: None)
    for name in names:
        command = getattr(import_module(f"darkfigure.commands.{name}"), name)
        app.command(name)(as_input_errors()(_with_user_paths(command)))
    return app


def _with_user_paths(command: Callable[..., None]) -> Callable[..., None]:
    def read(value: object) -> object:
        if isinstance(value, list):
            return [read(one) for one in value]
        return user_path(value) if isinstance(value, Path) else value

    return wraps(command)(lambda **options: command(**{name: read(value) for name, value in options.items()}))


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Windows writes to a file or a pipe in a code page that lacks letters
    asked = tuple(name for name in sys.argv[1:2] if name in COMMANDS)
    try:
        make_app(asked or COMMANDS)()
    except BrokenPipeError:
        os._exit(0)  # a reader such as `head` has had enough; a normal exit would try to flush again
    except KeyboardInterrupt:
        sys.exit(130)  # while the command was still loading; later, typer does the same
    except (InputError, OSError) as error:
        sys.exit(f"Error: {printable(str(error))}")
    finally:
        gc.freeze()  # or the interpreter spends its last moments looking for garbage
