"""Build a study. Until the last step nothing that a reader sees is touched, so a failed build loses nothing."""

import datetime as dt
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

import msgspec

from darkfigure.errors import InputError, as_input_errors
from darkfigure.files import delete, replacing
from darkfigure.pipeline.added_scenes import with_added_scenes
from darkfigure.pipeline.changes import Changes, apply_changes
from darkfigure.pipeline.geography import Geography, study_names
from darkfigure.pipeline.link_stage import link_news
from darkfigure.pipeline.news_stage import SHARDS_PART, gather_news
from darkfigure.pipeline.police_stage import gather_records
from darkfigure.pipeline.workers import rare_garbage_collection
from darkfigure.pipeline.workspace import Progress, Workspace
from darkfigure.reviews.rewording import follow_anchors, moved
from darkfigure.reviews.verdicts import ReviewStore
from darkfigure.store.folder import StudyFolder
from darkfigure.store.inputs import files_of
from darkfigure.store.results import Results
from darkfigure.store.settings import STUDY_FORMAT, Settings, load_settings, save_settings
from darkfigure.store.summary import Summary


@as_input_errors()
def build_study(
    path: Path,
    changes: Changes | None = None,
    *,
    workers: int | None = 1,
    scheduler: str | None = None,
    progress: Progress = lambda share, doing: None,
    wait_seconds: float = 0,
) -> Summary:
    """Make the study if need be, apply the changes and rebuild. `wait_seconds` is for another build to end."""
    folder, changes = StudyFolder(Path(path)), changes or Changes()
    with folder.locked(wait_seconds=wait_seconds):
        before = load_settings(folder.settings_file) if folder.settings_file.exists() else None
        copied: list[Path] = []
        notices: list[str] = []
        build = folder.new_build_name()
        try:
            progress(0.02, "Copying the files")
            held = msgspec.structs.replace(before, format=STUDY_FORMAT) if before else Settings(format=STUDY_FORMAT)
            settings = apply_changes(folder, held, changes, copied=copied, notify=notices.append)
            with replacing(folder.results(build)) as draft, rare_garbage_collection():
                draft.mkdir()
                workspace = Workspace(folder, settings, progress, notices)
                with workspace.explaining_damage():
                    summary = _run(workspace, draft, workers=workers, scheduler=scheduler)
            if settings != before:
                save_settings(folder.settings_file, settings)
        except BaseException:
            _delete_inputs(copied)
            raise
        previous = folder.current_build()
        folder.point_to(build)
        gone = set(before.inputs() if before else ()) - set(settings.inputs())
        _delete_inputs([folder.input(kind, name) for kind, name in gone])
        _sweep(folder, build, summary, previous, forget=bool(gone))
    progress(1.0, "Done")
    return summary


def _run(workspace: Workspace, results: Path, *, workers: int | None, scheduler: str | None) -> Summary:
    geography = Geography(workspace.folder, workspace.settings)
    records_part, records = gather_records(workspace, geography)
    other_parts = geography.store(workspace, records_part)
    news = gather_news(workspace, study_names(records_part), workers=workers, scheduler=scheduler)
    moves = follow_anchors(workspace.folder, news.articles, news.parts, results)
    stored = ReviewStore(workspace.folder.reviews_file).verdicts()
    verdicts = [msgspec.structs.replace(one, anchors=moved(one.anchors, moves)) for one in stored]
    news = with_added_scenes(workspace, replace(news, verdicts=verdicts))
    workspace.progress(0.87, "Linking the news to the records")
    summary = Summary(
        format=STUDY_FORMAT,
        version=version("darkfigure"),
        built=dt.datetime.now(dt.UTC).isoformat(timespec="seconds"),
        settings=workspace.settings,
        inputs=workspace.inputs,
        records=records,
        news=link_news(workspace, news, geography, records_part, records.coverage, results),
        records_part=records_part.name,
        news_parts=news.parts,
        other_parts=other_parts,
        kept_parts=sorted(workspace.used_parts),
        notices=workspace.notices,
    )
    (results / "summary.json").write_bytes(msgspec.json.encode(summary))
    return summary


def _sweep(folder: StudyFolder, build: str, summary: Summary, previous: str | None, *, forget: bool) -> None:
    """Keep the previous build for a page that is still reading it, unless it holds a file that was removed."""
    builds, parts = {build}, set(summary.kept_parts)
    if not forget:
        parts.add(SHARDS_PART)
        try:
            if previous:
                parts |= set(Results(folder, previous).summary.kept_parts)
                builds.add(previous)
        except InputError:
            pass  # results that cannot be read are of no use to any page
    folder.sweep(builds=builds, parts=parts)


def _delete_inputs(paths: list[Path]) -> None:
    for path in paths:
        for file in [path] if path.is_dir() else files_of(path).values():
            delete(file)
