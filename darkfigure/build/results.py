"""Write the tables of one build: articles, mentions, incidents and links."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from darkfigure.build.news import News
from darkfigure.linking.judge import Judgement
from darkfigure.linking.rows import INCIDENT_ROW, incident_row
from extraction.incident_types import TYPE_LABELS

_ONLY_FOR_LINKING = ["people", "passage", "own_latitude", "own_longitude", "first_day", "last_day", "minute"]
_ONLY_FOR_LINKING += ["text", "parsed", "may_be_no_crime"]


def write_results(folder: Path, news: News, judgement: Judgement) -> pa.Table:
    """Return the incidents table. Tables refer to each other by row."""
    incidents = judgement.incidents
    rows = [incident_row(*pair) for pair in zip(incidents, judgement.decisions, strict=True)]
    leads = np.array([incident.lead.mention for incident in incidents], dtype=np.int64)
    table = pa.Table.from_pylist(rows, INCIDENT_ROW).append_column("lead_mention", pa.array(leads))
    table = table.add_column(0, "id", pa.array(_incident_ids(news, leads), pa.string()))
    articles = pa.array([sorted(incident.articles) for incident in incidents], pa.list_(pa.int64()))
    pq.write_table(table.append_column("article_rows", articles), folder / "incidents.parquet")

    incident_of = np.full(len(news.mentions), -1)
    incident_of[[scene.mention for incident in incidents for scene in incident.scenes]] = np.repeat(
        np.arange(len(incidents)), [len(incident.scenes) for incident in incidents]
    )
    mentions = news.mentions.drop_columns(_ONLY_FOR_LINKING).append_column("incident", pa.array(incident_of))
    pq.write_table(mentions, folder / "mentions.parquet")
    _with_year_and_type(news.articles, table, mentions).to_parquet(folder / "articles.parquet", index=False)
    judgement.links.to_parquet(folder / "links.parquet", index=False)
    return table


def _incident_ids(news: News, leads: np.ndarray) -> list[str]:
    """From the text and span that lead, so an id stays the same from build to build while its lead does."""
    hashes = news.articles["text_hash"].take(news.mentions["article"].to_numpy()[leads]).str[:8]
    ids = pd.Series(hashes.array + "-" + pd.array(news.mentions["start"].to_numpy()[leads], dtype="str"), dtype="str")
    turn = ids.groupby(ids).cumcount()
    return ids.where(turn == 0, ids + "-" + turn.astype("str")).tolist()


def _with_year_and_type(articles: pd.DataFrame, incidents: pa.Table, mentions: pa.Table) -> pd.DataFrame:
    """An article is filtered by its first incident, or failing that by its own date and topic."""
    rows, incident = mentions["article"].to_numpy(), mentions["incident"].to_numpy()
    told, first = np.unique(rows[incident >= 0], return_index=True)
    firsts = incidents.select(["year", "type"]).take(incident[incident >= 0][first]).to_pandas().set_axis(told)
    years = firsts["year"].reindex(articles.index).fillna(pd.to_numeric(articles["published"].str[:4]))
    topics = pd.Series(
        [next(filter(TYPE_LABELS.__contains__, own), "other") for own in articles["central"]], dtype="str"
    )
    return articles.assign(
        year=years.astype("Int16"),
        type=firsts["type"].astype("str").reindex(articles.index).fillna(topics),
        addresses=np.bincount(rows, minlength=len(articles)),
        scenes=np.bincount(rows[incident >= 0], minlength=len(articles)),
    )
