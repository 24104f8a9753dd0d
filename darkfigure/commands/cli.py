"""The `darkfigure` command."""

import gc
import os
import sys
from importlib import import_module

import typer

from darkfigure.errors import InputError, as_input_errors, printable

COMMANDS = ("dashboard", "build", "export", "replies", "extract", "report", "train", "evaluate", "fetch", "geocoder")


def make_app(names: tuple[str, ...] = COMMANDS) -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback(help="Find incidents in local news that have no police record, and map both.")(lambda: None)
    for name in names:
        command = getattr(import_module(f"darkfigure.commands.{name}"), name)
        app.command(name)(as_input_errors()(command))
    return app


def main() -> None:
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
