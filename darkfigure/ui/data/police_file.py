"""How a police file is read, over a preview, and what its offences mean. Every guess is open to correction."""

from collections.abc import Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any
from zoneinfo import available_timezones

import pandas as pd
import streamlit as st
from msgspec.structs import replace

from darkfigure.police.offences import kind_of
from darkfigure.police.preview import Preview, preview_police
from darkfigure.readers.offence_names import classify_offence
from darkfigure.readers.police.corrections import carried_layout
from darkfigure.readers.police.layout import ROLE_LABELS, Layout
from darkfigure.store.folder import StudyFolder
from darkfigure.ui.data.draft import Draft, DraftFile
from darkfigure.ui.data.widgets import bound, bound_choice, bound_text
from darkfigure.ui.markdown import literal
from darkfigure.ui.messages import show_input_error, showing_errors
from darkfigure.views.finding import counted
from extraction.incident_types import TYPE_LABELS

DATE_ORDERS = {
    None: "Work it out",
    "mdy": "Month first (01/31/2024)",
    "dmy": "Day first (31/01/2024)",
    "ymd": "Year first (24/01/31)",
}
_READ_IN_FULL = "This preview hides house numbers and the names of buildings, but the build reads them."
_ALWAYS_SHOWN = ("date", "time", "offence", "address", "latitude", "longitude", "id", "case")


def show_police_file(draft: Draft, file: DraftFile) -> Preview:
    chosen, carried_from = _chosen_layout(draft, file)
    preview = _preview(file.path, repr(chosen), draft.settings.city, changed_at(file.path), chosen)
    key = f"{draft.key} {file.key}"
    choose = partial(draft.edit, file, "layout")

    def change(name: str, value: Any) -> None:
        choose(replace(draft.option(file, "layout", chosen), **{name: value}))

    with st.container(border=True):
        st.markdown(f"**{literal(file.path.name)}**" + ("" if preview.problem else f" · {_extent(preview)}"))
        if preview.problem:
            show_input_error(preview.problem)
        else:
            st.dataframe(preview.rows.loc[:, preview.rows.ne("").any()], hide_index=True)
            st.caption(f"{literal(_reading(preview.layout))}  \n{_READ_IN_FULL}")
        if carried_from:
            st.caption(f"It has the same columns as {literal(carried_from)}, so it is read with the same corrections.")
        for warning in preview.warnings:
            st.warning(literal(warning), icon=":material/warning:")
        if preview.columns:
            corrections = st.expander(
                "Correct the columns, dates or coordinates",
                expanded=bool(preview.problem),
                key=f"{key} corrections",
                on_change="rerun",
            )
            if corrections.open:
                with corrections:
                    _show_columns(preview, change, key)
                    _show_formats(preview.layout, chosen, change, key)
                    if chosen != Layout():
                        st.button(
                            "Guess again", key=f"{key} again", on_click=showing_errors()(choose), args=(Layout(),)
                        )
    return preview


def _chosen_layout(draft: Draft, file: DraftFile) -> tuple[Layout, str]:
    """The user's corrections to the file, or else those to an export like it, with that export's name."""
    if not file.is_new or "layout" in file.edits:
        return draft.option(file, "layout", Layout()), ""
    held = draft.saved.police
    layouts = {StudyFolder(draft.study).input("police", one.file): one.layout for one in held} if draft.study else {}
    layouts |= {one.path: one.edits["layout"] for one in draft.of_kind("police") if "layout" in one.edits}
    return _carried(file.path, repr(layouts), layouts)


@st.cache_data(max_entries=64, show_spinner="Reading the police file…")
def _carried(path: Path, layouts_key: str, _layouts: dict[Path, Layout]) -> tuple[Layout, str]:
    return carried_layout(path, _layouts)


def changed_at(path: Path) -> int:
    """Its folder counts too, since a shapefile's other parts may come later."""
    return max((one.stat().st_mtime_ns for one in (path, path.parent) if one.exists()), default=0)


@st.cache_data(max_entries=64, show_spinner="Reading the police file…")
def _preview(path: Path, layout_key: str, city: str, changed_at: int, _layout: Layout) -> Preview:
    return preview_police(path, _layout, city=city)


def _extent(preview: Preview) -> str:
    rows = f"{preview.row_count:,} rows, {preview.period}"
    return rows if preview.whole_file else f"a large file, so only its start is previewed: {rows}"


def _reading(layout: Layout) -> str:
    sources = {
        "Date": ("date", "year", "month", "day", "time", "hour", "minute"),
        "Offence": ("offence", "detail", "more"),
        "Address": ("address", "number", "direction", "street", "street_type", "direction_after", "cross_street"),
        "Coordinates": ("latitude", "longitude", "point", "x", "y"),
    }
    columns = layout.columns() | ({"more": " + ".join(layout.more_offences)} if layout.more_offences else {})
    parts = {what: " + ".join(columns[role] for role in roles if role in columns) for what, roles in sources.items()}
    order = [DATE_ORDERS[layout.date_order].partition(" (")[0].lower()] if layout.date_order else []
    clock = f"UTC, moved to {layout.time_zone or 'local time'}" if layout.utc else "local time"
    parts["Date"] += f" ({', '.join([*order, clock])})"
    parts["Coordinates"] += f" ({layout.crs})" if layout.crs else ""
    if for_linking := [columns[role] for role in ("weapon", "fatal", "victim_age", "victim_sex") if role in columns]:
        parts["Used only to match stories, and never shown"] = ", ".join(for_linking)
    return " ".join(f"{what}: {source or 'none'}." for what, source in parts.items())


def _show_columns(preview: Preview, change: Any, key: str) -> None:
    options = {"": "(none)"} | {name: name for name in preview.columns}
    every_role = st.toggle("Show every role that a column can play", key=f"{key} every role")
    roles = [role for role in ROLE_LABELS if every_role or role in _ALWAYS_SHOWN or getattr(preview.layout, role)]
    for start in range(0, len(roles), 4):
        for cell, role in zip(st.columns(4), roles[start : start + 4], strict=False):
            with cell:
                value = getattr(preview.layout, role) or ""
                bound_choice(ROLE_LABELS[role], options, value, partial(change, role), key=f"{key} {role}")
    more = preview.layout.more_offences or ()
    if every_role or more:
        st.multiselect(
            "More offences",
            preview.columns,
            **bound(list(more), lambda names: change("more_offences", tuple(names)), key=f"{key} more offences"),
            help="Columns of further charges, or yes-or-no columns that are each named for an offence.",
        )


def _show_formats(found: Layout, chosen: Layout, change: Any, key: str) -> None:
    choices: list[tuple[str, str, dict[Any, str]]] = [
        ("date_order", "Date order", DATE_ORDERS),
        ("utc", "The file's times are", {None: "Work it out", False: "Local", True: "UTC"}),
        ("time_zone", "The city's time zone", {None: "From the city" if found.utc else "Not needed"} | _time_zones()),
    ]
    if not found.has_offence():
        choices.append(("file_type", "Every row's type", {None: "Unknown", **TYPE_LABELS}))
    cells = iter(st.columns(4) + st.columns(4))
    for name, label, options in choices:
        with next(cells):
            bound_choice(label, options, getattr(found, name), partial(change, name), key=f"{key} {name}")
    if found.x or found.point or found.crs or chosen.crs:
        with next(cells):
            bound_text(
                "Coordinate system",
                chosen.crs or "",
                lambda code: change("crs", f"EPSG:{code}" if code.isdecimal() else code or None),
                key=f"{key} crs",
                placeholder=found.crs or "Such as EPSG:2276",
                help="The EPSG code of X and Y. A portal's notes on the file usually give it.",
            )


@cache
def _time_zones() -> dict[Any, str]:
    return {name: name.replace("_", " ") for name in sorted(available_timezones()) if "/" in name}


_SOURCES = {"rule": "Recognised", "chosen": "Set by you", "unmapped": "Not recognised"}
_TYPES_BY_LABEL = {label: name for name, label in TYPE_LABELS.items()}


def show_offences(draft: Draft, counts: Mapping[str, int]) -> None:
    names = sorted(filter(None, counts), key=lambda name: (classify_offence(name) is not None, -counts[name], name))
    if not names:
        return
    judged = [kind_of(name, draft.settings.offence_types) for name in names]
    unmapped = sum(source == "unmapped" for _, source in judged)
    key = f"{draft.key} offences {hash(tuple(names))}"

    @showing_errors()
    def remember() -> None:
        edits = st.session_state[key]["edited_rows"].items()
        chosen = {names[int(row)]: _TYPES_BY_LABEL[edit["Type"]] for row, edit in edits if edit.get("Type")}
        draft.set(offence_types=chosen)

    label = f"Offences and their types: {counted(len(names), 'name')}, " + (
        f"{unmapped:,} not recognised" if unmapped else "all typed"
    )
    with st.expander(label, key=f"{draft.key} offence table"):
        st.caption(
            "Double-click a type to change it. A name that is not recognised counts as Other, and is treated as "
            "vague: a record with it near a story keeps that story from being listed as having no record."
        )
        table = pd.DataFrame(
            {
                "Offence": names,
                "Rows": [counts[name] for name in names],
                "Type": [TYPE_LABELS[kind.type] for kind, _ in judged],
                "Vague": [kind.vague for kind, _ in judged],
                "How": [_SOURCES[source] for _, source in judged],
            }
        )
        st.data_editor(
            table,
            hide_index=True,
            disabled=["Offence", "Rows", "Vague", "How"],
            column_config={"Type": st.column_config.SelectboxColumn(options=list(_TYPES_BY_LABEL), required=True)},
            key=key,
            on_change=remember,
        )
