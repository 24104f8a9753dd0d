"""Builds and downloads that run on in the server, whatever becomes of the page that started them."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event, Lock, Thread, current_thread

from darkfigure.errors import InputError, as_input_errors
from darkfigure.pipeline.changes import Changes


class _Stopped(BaseException):
    """Like an interrupt, it must pass any handler of errors on its way out."""


@dataclass(eq=False)
class Job:
    study: Path | None  # None for a new study
    title: str  # such as "Building Marlow"
    builds: Path | None = None  # the folder, if it is a build
    share: float = 0.0
    doing: str = ""
    outcome: str = ""
    error: str = ""
    stopping: bool = False
    ended: Event = field(default_factory=Event)
    thread: Thread | None = None

    def report(self, share: float, doing: str) -> None:
        if self.stopping and share < 1:  # at 1 a build has already replaced the results
            raise _Stopped
        self.share, self.doing = min(share, 1.0), doing

    def stop(self) -> None:
        self.stopping = True


class Jobs:
    """The latest job of each study, until someone has seen how it ended."""

    def __init__(self) -> None:
        self._latest: dict[Path | None, Job] = {}
        self._lock = Lock()

    def all(self) -> list[Job]:
        with self._lock:
            return list(self._latest.values())

    def running(self, study: Path | None) -> Job | None:
        job = self._latest.get(study)
        return job if job and not job.ended.is_set() else None

    def refuse_while_running(self, study: Path | None) -> None:
        if (job := self.running(study)) and job.thread is not current_thread():
            raise InputError(f"{job.title} is under way, so that change was not made. Make it again afterwards.")

    def start(self, job: Job, work: Callable[[Job], str]) -> Job:
        """`work` gives the outcome in words."""
        # A job that is killed leaves the study as it was, so it need not hold up the server's exit.
        job.thread = Thread(target=_run, args=(job, work), daemon=True)
        with self._lock:
            self.refuse_while_running(job.study)
            self._latest[job.study] = job
        job.thread.start()
        return job

    def forget(self, study: Path | None) -> None:
        with self._lock:
            if not self.running(study):
                self._latest.pop(study, None)


JOBS = Jobs()


def start_build(
    study: Path | None, folder: Path, name: str, changes: Changes, *, then: Callable[[], str | None]
) -> Job:
    """`then` is called if the build ends well, and may give a remark on it."""

    def work(job: Job) -> str:
        from darkfigure.pipeline.build import build_study

        build_study(folder, changes, progress=job.report)
        return f"{name} is built. {then() or ''}"

    return JOBS.start(Job(study, f"Building {name}", builds=folder), work)


def _run(job: Job, work: Callable[[Job], str]) -> None:
    try:
        with as_input_errors():
            job.outcome = work(job)
    except _Stopped:
        job.error = "You stopped it."
    except (InputError, OSError) as error:
        job.error = str(error)
    except Exception as error:
        logging.getLogger(__name__).exception("%s failed", job.title)
        job.error = f"Darkfigure itself failed ({type(error).__name__}). The window that started it has the details."
    finally:
        job.ended.set()
