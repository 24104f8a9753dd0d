"""The police side of a build: each file read once, then all of them merged, placed and their coverage inferred."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import msgspec
import numpy as np
from pyarrow import feather

from darkfigure.pipeline.geography import Geography
from darkfigure.pipeline.online_geocoding import geocoder_credits, online_geocoder
from darkfigure.pipeline.workspace import Workspace
from darkfigure.police.coverage import FileCoverage
from darkfigure.police.coverage_inference import infer_coverage
from darkfigure.police.records import assemble_records
from darkfigure.readers.police.police_files import PoliceTable, read_police
from darkfigure.schema import CASES
from darkfigure.store.parquet import StoredTable, write_large, write_shapes
from darkfigure.store.preferences import load_preferences
from darkfigure.store.settings import PoliceInput
from darkfigure.store.summary import PoliceReading, RecordsSummary


def gather_records(workspace: Workspace, geography: Geography) -> tuple[Path, RecordsSummary]:
    settings = workspace.settings
    files = {}
    for number, entry in enumerate(settings.police):
        depends_on = entry.layout, workspace.digests("police", name=entry.file), settings.city
        write = partial(_write_file, workspace, entry, 0.05 + 0.2 * number / len(settings.police))
        files[entry.file] = workspace.part("police", depends_on, write)
    rows = (_read_file(part)[1].rows for part in files.values())
    geography.survey(workspace, [part.name for part in files.values()], rows)
    geocoder = load_preferences().geocoder
    depends_on_all = (
        [part.name for part in files.values()],
        workspace.digests("streets", "places"),
        geography.ground.to_json(),
        settings.city,
        settings.offence_types,
        settings.stand_ins,
        settings.named_places,
        geocoder and geocoder.url,
    )
    part = workspace.part("records", depends_on_all, partial(_write_records, workspace, geography, files))

    def write_coverage(folder: Path) -> None:
        records = StoredTable(part / "records.parquet")
        coverage = infer_coverage(records, edits, geography.boundary, {one.file: one.cut_into for one in summary.files})
        (folder / "coverage.json").write_bytes(msgspec.json.encode(coverage))

    summary = msgspec.json.decode((part / "summary.json").read_bytes(), type=RecordsSummary)
    edits = {entry.file: entry.coverage for entry in settings.police}
    inferred = workspace.part("coverage", (part.name, edits, workspace.digests("boundary")), write_coverage)
    coverage = msgspec.json.decode((inferred / "coverage.json").read_bytes(), type=list[FileCoverage])
    return part, msgspec.structs.replace(summary, coverage=coverage)


def _write_file(workspace: Workspace, entry: PoliceInput, done: float, part: Path) -> None:
    workspace.progress(done, f"Reading {entry.file}")
    table = read_police(workspace.path("police", entry.file), entry.layout, city=workspace.settings.city)
    reading = PoliceReading(
        file=entry.file,
        rows=len(table.rows),
        skipped=table.skipped,
        warnings=table.warnings,
        layout=table.layout,
        cut_into=table.cut_into,
    )
    feather.write_feather(
        table.rows, part / "rows.arrow", compression="uncompressed", chunksize=max(1, len(table.rows))
    )
    (part / "reading.json").write_bytes(msgspec.json.encode((reading, str(table.latest))))


def _read_file(part: Path) -> tuple[PoliceReading, PoliceTable]:
    reading, latest = msgspec.json.decode((part / "reading.json").read_bytes(), type=tuple[PoliceReading, str])
    rows = feather.read_table(part / "rows.arrow", memory_map=True)
    return reading, PoliceTable(rows, reading.layout, reading.skipped, reading.warnings, np.datetime64(latest))


def _write_records(workspace: Workspace, geography: Geography, files: dict[str, Path], part: Path) -> None:
    settings = workspace.settings
    workspace.progress(0.25, "Placing the police records")
    read = {name: _read_file(path) for name, path in files.items()}
    records = assemble_records(
        {name: table for name, (_, table) in read.items()},
        geography.index,
        offence_types=settings.offence_types,
        stand_ins=settings.stand_ins,
        online=online_geocoder(settings.city),
        add_listed_places=geography.listed_places,
    )
    geography.keep_names(part, records.streets)
    table = records.table
    firsts = np.flatnonzero(table["first_of_case"])
    tables = {
        "records": table,
        "cases": table.select(CASES.names[:-1]).take(firsts).append_column("row", [firsts]),
        "known_points": records.known_points,
    }
    with ThreadPoolExecutor() as threads:
        writing = threads.map(write_large, tables.values(), (part / f"{name}.parquet" for name in tables))
        lines = geography.index.lines()
        list(writing)  # raises what a thread raised, such as a full disk
    names, kinds = [line.name for line in lines], [line.kind for line in lines]
    write_shapes(part / "lines.parquet", [line.geometry for line in lines], name=names, kind=kinds)
    summary = RecordsSummary(
        files=[reading for reading, _ in read.values()],
        rows=len(table),
        merged=records.counts["overlapping"],
        cases=len(firsts),
        placed=records.counts["placed"],
        undated=records.counts["undated"],
        offences=records.offences,
        stand_ins=records.stand_ins,
        street_warnings=geography.index.warnings,
        credits=sorted({*geography.index.credits, *geocoder_credits()}),
        coverage=[],
    )
    (part / "summary.json").write_bytes(msgspec.json.encode(summary))
