"""How the police filed the incidents that have a record: what each story tells, beside the offence recorded."""

import numpy as np
import pandas as pd

from darkfigure.exports.study_tables import incident_rows, police_rows
from darkfigure.statuses import MATCHED
from darkfigure.study.built import BuiltStudy
from darkfigure.study.filters import Filters
from extraction.incident_types import INCIDENT_TYPES

OTHER_TYPE, CATCH_ALL, OTHER_SUBTYPE = "other_type", "catch_all", "other_subtype"
AMONG_CHARGES, SAME_TYPE = "among_charges", "same_type"
DIFFERENT = (OTHER_TYPE, CATCH_ALL, OTHER_SUBTYPE)
PAIR_COLUMNS = ["type", "subtype", "offence", "recorded_type", "filed"]


def filed_incidents(study: BuiltStudy, filters: Filters, *, exact: bool) -> pd.DataFrame:
    """A row for each matched incident. The filters apply to the story, or a changed type would drop out."""
    every = study.incidents()
    matched = filters.apply(every[every["status"] == MATCHED])
    told = incident_rows(study, matched, exact=exact)
    matched = matched.loc[told.index]
    records = study.records().take(np.array([rows[0] for rows in matched["record_rows"]], dtype=np.int64))
    recorded = police_rows(study, records, exact=exact)[["id", "date", "offence", "type"]].astype("str")
    recorded = recorded.set_axis(["record", "recorded_date", "offence", "recorded_type"], axis=1).set_axis(told.index)
    filed = pd.array(_agreement(study, matched, records), dtype="str")
    where = ["address", "latitude", "longitude", "record_probability", "reviewed", "headline", "source", "articles"]
    return told[["id", "date", "type", "subtype"]].join(recorded.assign(filed=filed)).join(told[where])


def filing(study: BuiltStudy, filters: Filters, *, exact: bool) -> pd.DataFrame:
    return count_pairs(filed_incidents(study, filters, exact=exact))


def count_pairs(rows: pd.DataFrame) -> pd.DataFrame:
    """A row for each kind of story and offence: those that differ first, and then the commonest."""
    rows = rows.assign(**{name: rows[name].astype("str").fillna("") for name in PAIR_COLUMNS})
    pairs = rows.groupby(PAIR_COLUMNS)["id"].agg(incidents="size", ids=list).reset_index()
    share = pairs["incidents"] / pairs.groupby(["type", "subtype"])["incidents"].transform("sum")
    pairs.insert(len(pairs.columns) - 1, "share", share.round(3))
    order = np.lexsort((-pairs["incidents"].to_numpy(), ~pairs["filed"].isin(DIFFERENT).to_numpy()))
    return pairs.take(order).reset_index(drop=True)


def _agreement(study: BuiltStudy, incidents: pd.DataFrame, records: pd.DataFrame) -> np.ndarray:
    told, recorded, told_subtype, recorded_subtype = (
        frame[name].astype("str").fillna("").to_numpy(dtype=object)
        for name in ("type", "subtype")
        for frame in (incidents, records)
    )
    # A case may have a row for each charge, and any of them may be what the story tells.
    every, cases = study.records(), records["case_number"].to_numpy()
    fellows = every.loc[every["case_number"].isin(cases), ["case_number", "charges", "subtype"]]
    charges = np.zeros(cases.max(initial=0) + 1, dtype=np.int64)
    np.bitwise_or.at(charges, fellows["case_number"].to_numpy(), fellows["charges"].fillna(0).to_numpy(dtype=np.int64))
    charged = (charges[cases] >> pd.Index(INCIDENT_TYPES).get_indexer(pd.Index(told))) & 1 > 0
    subtypes = set(zip(fellows["case_number"], fellows["subtype"], strict=True))
    unnamed = np.array([pair not in subtypes for pair in zip(cases, told_subtype, strict=True)], dtype=bool)
    conflict = (told == recorded) & (told_subtype != "") & (recorded_subtype != "") & (told_subtype != recorded_subtype)
    return np.select(
        [
            conflict & unnamed,
            (told == recorded) & ~conflict,
            charged,
            (recorded == "other") & records["vague"].to_numpy(dtype=bool),
        ],
        [OTHER_SUBTYPE, SAME_TYPE, AMONG_CHARGES, CATCH_ALL],
        OTHER_TYPE,
    )
