import datetime as dt

import pandas as pd

from darkfigure.linking.linker import Linker
from darkfigure.pipeline.relinking import relink
from darkfigure.reviews.overlay import Question
from darkfigure.reviews.verdicts import Correction
from darkfigure.study import reviewing
from tests.reviewing import now, of, rebuilt, small_study


def test_incidents_relinked_together_come_out_as_each_does_alone(tmp_path):
    study = small_study(tmp_path)
    robbery, burglary, rape, old = (of(study, name) for name in ("n1", "n2", "n3", "n4"))
    taken = Correction(address="300 block of Alder St", type="burglary")
    rows = dict(zip(study.incidents()["id"], study.incidents().index, strict=True))
    questions = [
        Question(rows[rape["id"]], Correction(), list(rape["record_rows"])),
        Question(rows[robbery["id"]], taken, []),
        Question(rows[burglary["id"]], Correction(is_crime=True), []),
        Question(rows[old["id"]], Correction(date=dt.date(2020, 6, 10)), []),
    ]
    together = relink(study.results, questions)
    assert [one.finding["status"] for one in together] == ["unreported", "possible", "matched", "unreported"]
    for question, outcome in zip(questions, together, strict=True):
        (alone,) = relink(study.results, [question])
        assert alone.finding == outcome.finding
        pd.testing.assert_frame_equal(pd.DataFrame(alone.links), pd.DataFrame(outcome.links))


def test_a_rebuilt_study_asks_the_linker_once_for_all_its_verdicts(tmp_path, monkeypatch):
    study = small_study(tmp_path)
    for name in "n2", "n3":
        reviewing.no_record(now(study), of(study, name)["id"])
    calls, ask = [], Linker.relink
    monkeypatch.setattr(Linker, "relink", lambda *given, **more: calls.append(len(given[1])) or ask(*given, **more))
    assert rebuilt(study).incidents()["reviewed"].sum() == 2
    assert calls == [2]
