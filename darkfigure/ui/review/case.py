"""One incident: its story beside its nearest records, the verdicts to choose from, and the form that corrects it."""

from html import escape

import pandas as pd
import streamlit as st

from darkfigure.exports.disclosure import disclose_row, other_columns
from darkfigure.statuses import MATCHED, NOT_COVERED, POSSIBLE, STATUS_LABELS, UNCLEAR, UNREPORTED
from darkfigure.study import reviewing
from darkfigure.study.built import BuiltStudy
from darkfigure.study.nearest_records import nearest_records
from darkfigure.ui.displays import show_map
from darkfigure.ui.markdown import literal
from darkfigure.ui.messages import show_input_error
from darkfigure.ui.review.lists import show_history
from darkfigure.ui.review.marking import MOST_CHARACTERS, show_story_to_mark
from darkfigure.ui.review.position import Position, take_problem
from darkfigure.ui.review.records import named, show_records
from darkfigure.views.maps import case_map, when
from darkfigure.views.marked_text import MarkedPassage, passages
from extraction.incident_types import INCIDENT_TYPES, TYPE_LABELS

_MOST_STORIES = 6
# See-through tints, which suit the light theme and the dark.
_PASSAGE = (
    '<p style="line-height: 1.6; overflow-wrap: anywhere"><span style="opacity: .7">{}</span>'
    '<span style="background: #e08a1e2e">{}<mark style="background: #e08a1e80; color: inherit; font-weight: 600">{}'
    '</mark>{}</span><span style="opacity: .7">{}</span></p>'
)


def show_stories(study: BuiltStudy, incident: pd.Series, *, markable: bool = True) -> None:
    lead, *others = passages(study, incident["id"], most=_MOST_STORIES)
    _show_passage(lead)
    if incident["extra"]:
        cells = other_columns(incident.to_frame().T, exact=True).iloc[0]
        st.caption(" · ".join(literal(f"{name}: {cell}") for name, cell in cells.items() if cell))
    elif markable and not study.articles().at[lead.article, "from_table"]:
        show_story_to_mark(study, lead.article, label="The whole story", key=f"story of {incident['id']}")
    else:
        st.expander("The whole story", type="compact").text(lead.text[:MOST_CHARACTERS])
    if others:
        with st.expander(f"Other stories of it: {len(incident['article_rows']) - 1:,}", type="compact"):
            for passage in others:
                _show_passage(passage)


def _show_passage(passage: MarkedPassage) -> None:
    with st.container(horizontal=True):
        heading = f"**{literal(passage.headline or 'The story')}**  \n:small[{literal(passage.byline)}]"
        st.markdown(heading, width="stretch")
        if passage.url.lower().startswith(("http://", "https://")):
            st.link_button("Open", passage.url, type="tertiary", icon=":material/open_in_new:")
    st.html(_PASSAGE.format(*map(escape, (passage.before, *passage.sentence, passage.after))))


def show_correction(position: Position, incident: pd.Series) -> None:
    known = disclose_row(incident, exact=True).astype(object)
    known = known.where(known.notna(), None)
    shown = {
        "address": known["address"],
        "date": known["date"].date() if known["date"] else None,
        "type": known["type"],
        "town": known["town"] or "",
        "is_crime": False,
    }
    # The keys change with each verdict, which closes the form and fills it afresh.
    turn = len(reviewing.history(position.study, incident.name))
    keys = {name: position.key(f"correct {name} {turn}") for name in shown}
    sure_key, as_typed_key = (position.key(f"correct {name} {turn}") for name in ("sure", "as typed"))

    refusal_key = position.key(f"correct refusal {turn}")
    refusal = st.session_state.get(refusal_key)

    def save() -> None:
        typed = {name: st.session_state.get(key) for name, key in keys.items()}
        typed = {name: value.strip() if isinstance(value, str) else value for name, value in typed.items()}
        changes = {name: value for name, value in typed.items() if value and value != shown[name]}
        if st.session_state.get(sure_key):
            changes["type"] = typed["type"]
        if shown["town"] and not typed["town"]:
            changes["town"] = ""
        position.give(reviewing.correct, as_typed=bool(st.session_state.get(as_typed_key)), **changes)
        st.session_state[refusal_key] = take_problem()  # the form stays open, so that is where to show it

    with (
        st.popover("Correct", key=position.key(f"correct {turn}")),
        st.form(position.key(f"form {turn}"), border=False),
    ):
        st.text_input("Address", shown["address"], key=keys["address"])
        if isinstance(refusal, reviewing.UnknownStreetError):
            st.checkbox("The street is right as I have typed it", key=as_typed_key)
        earliest = min(reviewing.EARLIEST_DAY, shown["date"] or reviewing.EARLIEST_DAY)
        latest = max(reviewing.LATEST_DAY, shown["date"] or reviewing.LATEST_DAY)
        st.date_input("Day", shown["date"], earliest, latest, key=keys["date"], format="YYYY-MM-DD")
        st.selectbox("Type", INCIDENT_TYPES, INCIDENT_TYPES.index(shown["type"]), TYPE_LABELS.__getitem__, keys["type"])
        if known["status"] == UNCLEAR:
            st.checkbox("The story leaves no doubt about this type", key=sure_key)
        st.text_input("Town", shown["town"], key=keys["town"])
        if known["circumstance"] or known["status"] == UNCLEAR:
            st.checkbox("The story tells of a crime at this place", key=keys["is_crime"])
        if refusal:
            show_input_error(refusal)
        st.form_submit_button("Save and look again", on_click=save, type="primary")


_BADGES = {MATCHED: "blue", POSSIBLE: "violet", UNREPORTED: "orange", NOT_COVERED: "gray", UNCLEAR: "gray"}


def show_case(position: Position) -> None:
    incident = position.study.incident(position.incident_id)
    records = nearest_records(position.study, position.incident_id)
    with st.container(border=True):
        show_place_and_day(incident)
        _show_status(incident)
        _show_verdicts(position, incident, records)
    story_column, records_column = st.columns(2, gap="medium")
    with story_column:
        show_story_and_map(position.study, incident, records)

    def offer(row: int, record: pd.Series, key: str) -> None:
        if record["linked"]:
            st.badge("Linked", color="blue")
        else:
            st.button(
                "Take it" if record["holder"] else "Link", key, on_click=position.give, args=(reviewing.link, row)
            )

    with records_column:
        show_records(position.study, position.incident_id, records, offer, key=position.key("record"))
    show_history(position.study, incident.name)


def show_story_and_map(study: BuiltStudy, incident: pd.Series, records: pd.DataFrame, *, markable: bool = True) -> None:
    show_stories(study, incident, markable=markable)
    if view := case_map(incident, records):
        show_map(view, key="The story and its nearest records", height=320, downloads=False)
    if pd.isna(incident["latitude"]):
        st.caption("The story's place is not on the map.")


def show_place_and_day(incident: pd.Series) -> None:
    day = when(incident.to_frame().T).iloc[0] + (f", at {incident['time']}" if pd.notna(incident["time"]) else "")
    place = ", ".join(
        part for part in disclose_row(incident, exact=True)[["address", "town"]] if isinstance(part, str) and part
    )
    st.subheader(f"{literal(place or 'No address')} · {TYPE_LABELS[incident['type']]} · {literal(day)}", anchor=False)


def _show_status(incident: pd.Series) -> None:
    checked = " :green-badge[Reviewed]" if incident["reviewed"] else ""
    status = incident["status"]
    st.markdown(f":{_BADGES[status]}-badge[{STATUS_LABELS[status]}]{checked} {literal(incident['reason'])}")


def _show_verdicts(position: Position, incident: pd.Series, records: pd.DataFrame) -> None:
    status, has_record = incident["status"], len(incident["record_rows"]) > 0

    def offer(label: str, *verdict: object, hint: str | None = None, main: bool = False, **options: object) -> None:
        key = position.key((label, status, records.index.tolist()))
        st.button(
            label,
            key,
            hint,
            on_click=position.give,
            args=verdict,
            kwargs=options,
            type="primary" if main else "secondary",
        )

    with st.container(horizontal=True):
        # The commonest two have no hint: it would stay up after the click, over the next incident's reason.
        confirm = "Confirm record 1" if has_record else f"Confirm: {STATUS_LABELS[status].lower()}"
        holder = records["holder"].iloc[0] if has_record else ""
        offer("Take record 1 from the other incident" if holder else confirm, reviewing.confirm, main=not holder)
        if status in (MATCHED, POSSIBLE, UNCLEAR):
            offer("None of these records", reviewing.no_record)
        offer("Not an incident", reviewing.reject, hint="Reject it: the address is a home, a court or the like.")
        offer("A repeat", reviewing.reject, hint="Reject it: another row tells of the same incident.", repeat=True)
        show_correction(position, incident)
    if holder:
        st.caption(
            f":material/warning: Record 1 is linked to {literal(named(position.study, holder))}. If the two are one "
            "incident, choose “A repeat”. Taking the record sends the other back to the queue."
        )
    with st.container(horizontal=True):
        hint = "Note, saved with your verdict (optional)"
        st.text_input(
            "Note", key=position.note_key, placeholder=hint, label_visibility="collapsed", persist_state="session"
        )
        st.button(
            "Save the note alone",
            position.key("save note"),
            on_click=position.give,
            args=(reviewing.add_note,),
            type="tertiary",
        )
