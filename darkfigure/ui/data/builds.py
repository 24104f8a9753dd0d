"""Builds that run on in the server, whatever becomes of the page that started them."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event, Lock, Thread

from darkfigure.errors import InputError
from darkfigure.pipeline.changes import Changes


@dataclass(eq=False)
class Build:
    study: Path | None  # None for a new study
    folder: Path
    name: str
    share: float = 0.0
    doing: str = "Starting"
    error: str = ""
    remark: str = ""  # what it achieved, beyond being built
    ended: Event = field(default_factory=Event)


class Builds:
    """The latest build of each study, until someone has seen how it ended."""

    def __init__(self) -> None:
        self._latest: dict[Path | None, Build] = {}
        self._lock = Lock()

    def all(self) -> list[Build]:
        with self._lock:
            return list(self._latest.values())

    def is_running(self, study: Path | None) -> bool:
        build = self._latest.get(study)
        return bool(build and not build.ended.is_set())

    def refuse_while_running(self, study: Path | None) -> None:
        if self.is_running(study):
            raise InputError("This study is being built, so that change was not made. Make it when the build ends.")

    def start(
        self, study: Path | None, folder: Path, name: str, changes: Changes, *, then: Callable[[], str | None]
    ) -> Build:
        """`then` is called if the build ends well, and may give a remark on it."""
        with self._lock:
            self.refuse_while_running(study)
            build = self._latest[study] = Build(study, folder, name)
        # A build that is killed leaves the study as it was, so it need not hold up the server's exit.
        Thread(target=_run, args=(build, changes, then), daemon=True).start()
        return build

    def forget(self, study: Path | None) -> None:
        with self._lock:
            if not self.is_running(study):
                self._latest.pop(study, None)


def _run(build: Build, changes: Changes, then: Callable[[], str | None]) -> None:
    def note(share: float, doing: str) -> None:
        build.share, build.doing = min(share, 1.0), doing

    try:
        from darkfigure.pipeline.build import build_study

        build_study(build.folder, changes, progress=note)
    except (InputError, OSError) as error:
        build.error = str(error)
    except Exception as error:
        logging.getLogger(__name__).exception("The build of %s failed", build.folder)
        build.error = f"Darkfigure itself failed ({type(error).__name__}). The window that started it has the details."
    else:
        build.remark = then() or ""
    finally:
        build.ended.set()


BUILDS = Builds()
