"""Decide one incident afresh, after a reviewer has corrected it or ruled its records out."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import pandas as pd

from darkfigure.days import day_number
from darkfigure.reviews.store import Verdict
from darkfigure.statuses import MATCHED
from darkfigure.store.results import Results
from geo.location import Location

_LOCATION_COLUMNS = ["exact_latitude", "exact_longitude", "latitude", "longitude", "precision", "radius_m"]


class Rejudge:
    def __init__(self, results: Results) -> None:
        self._results = results

    @cached_property
    def _holders(self) -> dict[int, int]:
        incidents = self._results.table("incidents")
        return {row: rows[0] for row, rows in incidents["record_rows"][incidents["status"] == MATCHED].items()}

    def __call__(
        self, row: int, corrections: Sequence[Verdict], *, ruled_out: Sequence[int]
    ) -> tuple[dict[str, Any], pd.DataFrame]:
        """The incident's new fields, and its new links."""
        key = (row, tuple(verdict.id for verdict in corrections), tuple(ruled_out))
        if key not in self._results.rejudged:
            self._results.rejudged[key] = self._judge(row, corrections, ruled_out)
        return self._results.rejudged[key]

    def _judge(
        self, row: int, corrections: Sequence[Verdict], ruled_out: Sequence[int]
    ) -> tuple[dict[str, Any], pd.DataFrame]:
        from darkfigure.build.linker import stored_linker
        from darkfigure.linking.placing import read_place
        from darkfigure.linking.rows import incident_row
        from darkfigure.linking.scene import Incident, Scene, minute_of

        old = self._results.table("incidents").loc[row]
        old = old.where(old.notna(), None)
        address, date, kind = (
            next((value for verdict in reversed(corrections) if (value := getattr(verdict, name))), None)
            for name in ("address", "date", "type")
        )
        geocoder, judge = stored_linker(self._results)
        place = read_place(address or old["exact_address"], geocoder)
        first, last = date or old["date_from"], date or old["date_to"]
        article = self._results.table("articles").iloc[old["article_rows"][0]]
        scene = Scene(
            mention=old["lead_mention"],
            article=old["article_rows"][0],
            address=place.address,
            location=Location(*old[_LOCATION_COLUMNS]) if old["precision"] and not address else place.location,
            type=kind or old["type"],
            first_day=day_number(first) if first else None,
            last_day=day_number(last) if last else None,
            published=None if pd.isna(article["published_day"]) else int(article["published_day"]),
            minute=minute_of(old["time"]),
            town=None if address else old["town"],
            circumstance=None if kind else old["circumstance"],
        )
        taken = [record for holder, record in self._holders.items() if holder != row]
        judgement = judge.judge([Incident([scene])], ruled_out=ruled_out, taken=taken)
        return incident_row(judgement.incidents[0], judgement.decisions[0]), judgement.links.assign(incident=row)
