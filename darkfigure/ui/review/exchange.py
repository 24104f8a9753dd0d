"""What leaves the review and comes back to it: the sheet for police comment, its replies, and training labels."""

from pathlib import Path
from tempfile import TemporaryDirectory

import streamlit as st

from darkfigure.exports.formats import to_bytes
from darkfigure.exports.tables import export_table
from darkfigure.filters import Filters
from darkfigure.reviews.replies import import_replies
from darkfigure.study import Study
from darkfigure.ui.downloads import offer_file, offer_table
from darkfigure.ui.text import literal
from geo.errors import InputError


def show_exchange(study: Study, filters: Filters, *, exact: bool) -> None:
    st.subheader("Ask the police", anchor=False)
    st.markdown(
        "**1.** Send them the rows with no record. The sheet has an empty reply column, and none of your notes."
    )
    offer_table(lambda: export_table(study, "comment_sheet", filters, exact), title="For police comment")
    st.markdown("**2.** Bring the filled sheet back. Each reply goes into its incident's notes, once.")
    upload = st.file_uploader("The filled sheet", key=f"replies {study.path}", label_visibility="collapsed")
    if upload:
        # Once for each upload, or the next rerun would bring back a reply that has been undone.
        read = st.session_state.setdefault("replies read", {})
        if upload.file_id not in read:
            read[upload.file_id] = _read_replies(study, upload.getvalue())
        is_whole, lines = read[upload.file_id]
        (st.success if is_whole else st.warning)("  \n".join(map(literal, lines)))

    st.subheader("Training labels", anchor=False)
    st.markdown("The stories that you have reviewed, with your verdicts as labels for `darkfigure train`.")
    if exact:
        offer_file(
            "Labels as JSON Lines",
            lambda: to_bytes(export_table(study, "labels", filters, exact), "jsonl"),
            title="Labels",
            suffix="jsonl",
        )
    else:
        st.caption("They hold the stories' full text, so tick “Show exact addresses” in the sidebar to download them.")


def _read_replies(study: Study, content: bytes) -> tuple[bool, list[str]]:
    with TemporaryDirectory(prefix="darkfigure-") as folder:
        path = Path(folder, "The sheet")
        path.write_bytes(content)
        try:
            read = import_replies(study, path)
        except InputError as error:
            return False, [str(error)]
    return not (read.unmatched or read.skipped.total()), read.lines()
