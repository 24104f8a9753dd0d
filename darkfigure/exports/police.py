"""The police table: a row for each row of the files, in their order."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from darkfigure.exports.disclosure import disclose, rewrite
from darkfigure.filters import Filters
from darkfigure.privacy import hide_house_numbers, hide_in_name, hide_units
from darkfigure.study import Study

_COLUMNS = ["id", "date", "type", "offence", "address", "latitude", "longitude", "precision", "stand_in", "in_news"]
_COLUMNS += ["case", "file"]


def police(study: Study, filters: Filters, *, exact: bool) -> pd.DataFrame:
    return police_rows(study, filters.apply(study.records()), exact=exact)


def police_rows(study: Study, chosen: pd.DataFrame, *, exact: bool) -> pd.DataFrame:
    stamps = pa.array(chosen["date"]).cast(pa.timestamp("s")).cast(pa.string())
    dates = pc.if_else(
        pa.array(chosen["has_time"]), pc.replace_substring(stamps, " ", "T"), pc.utf8_slice_codeunits(stamps, 0, 10)
    )
    in_news = study.cases()["in_news"].to_numpy()[chosen["case_number"]]
    rows = disclose(chosen.assign(date=pd.array(dates, dtype="str"), in_news=in_news), _COLUMNS, exact=exact)
    # Some files describe the offence in free text.
    offences = rewrite(rows["offence"], hide_units if exact else hide_house_numbers)
    return rows.assign(offence=offences, file=rewrite(rows["file"], hide_units if exact else hide_in_name))
