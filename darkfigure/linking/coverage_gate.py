"""Whether the police files could hold each incident, and in plain words why not."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from darkfigure.incidents.scenes import Incident
from darkfigure.linking.jurisdiction import Jurisdiction
from darkfigure.linking.record_index import RecordIndex
from darkfigure.police.coverage import CoverageCheck, FileCoverage
from geo.geocoding.street_index import StreetIndex


class Cover(NamedTuple):
    probability: float = 1.0  # that the files would hold its record, if police made one
    reason: str = ""  # why that is in doubt
    elsewhere: bool = False  # it lies outside the files' area, and is kept off comparisons


class CoverageGate:
    def __init__(self, records: RecordIndex, streets: StreetIndex, coverage: Sequence[FileCoverage]) -> None:
        self.files = CoverageCheck(coverage)
        self._jurisdiction = Jurisdiction(records, streets)

    def check(self, incidents: Sequence[Incident]) -> list[Cover]:
        spots = [incident.lead.location for incident in incidents]
        points = [(spot.longitude, spot.latitude) if spot else (np.nan, np.nan) for spot in spots]
        holding = self.files.files_at(*np.array(points, dtype=float).reshape(-1, 2).T)
        return list(map(self._cover, incidents, holding))

    def _cover(self, incident: Incident, files: tuple[int, ...]) -> Cover:
        if not self.files.files:
            return Cover(0, "The study has no police file yet.")
        lead, days, in_area = incident.lead, incident.dated.days, bool(files)
        if not (in_area and self.files.has_areas):
            files = self._jurisdiction.files_on_street(lead, self.files.every_file)
        if reason := self._jurisdiction.why_off(lead, in_area=in_area):
            return Cover(0, reason, elsewhere=True)
        if reason := self.files.why_not(files, incident.type, days):
            return Cover(0, reason)
        dated = days and incident.dated.first_day is not None
        if days and dated and (reason := self.files.why_only_partly(files, incident.type, days)):
            return Cover(0.4, reason)
        if reason := self._jurisdiction.why_unsure(lead, names_town=bool(incident.town)):
            return Cover(0.6, reason)
        return Cover()
