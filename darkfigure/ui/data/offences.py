"""The editable table from the police files' offence names to incident types."""

from collections.abc import Mapping

import pandas as pd
import streamlit as st

from darkfigure.records.offences import classify_offence, kind_of
from darkfigure.ui.data.draft import Draft
from darkfigure.views.patterns.wording import counted
from extraction.incident_types import TYPE_LABELS

_SOURCES = {"rule": "Recognised", "chosen": "Set by you", "unmapped": "Not recognised"}
_TYPES_BY_LABEL = {label: name for name, label in TYPE_LABELS.items()}


def show_offences(draft: Draft, counts: Mapping[str, int]) -> None:
    names = sorted(filter(None, counts), key=lambda name: (classify_offence(name) is not None, -counts[name], name))
    if not names:
        return
    judged = [kind_of(name, draft.settings.offence_types) for name in names]
    unmapped = sum(source == "unmapped" for _, source in judged)
    key = f"{draft.key} offences {hash(tuple(names))}"

    def remember() -> None:
        edits = st.session_state[key]["edited_rows"].items()
        chosen = {names[int(row)]: _TYPES_BY_LABEL[edit["Type"]] for row, edit in edits if edit.get("Type")}
        draft.set(offence_types=draft.settings.offence_types | chosen)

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
