import pytest

from darkfigure.reviews.losses import review_warnings
from darkfigure.study import adding, reviewing
from tests.reviewing import now, of, rebuilt, write_stories

STORY = (
    "A man was robbed at gunpoint about 9 p.m. Wednesday in the 1000 block of Gorse Street, police said. "
    "A café's safe was stolen in a burglary on Tuesday in the 400 block of Fir Street, police said."
)


def with_story(study, folder, text, replaces=()):
    return rebuilt(study, news=[write_stories(folder, [{"id": "a", "text": text}])], remove=replaces)


def listed(study):
    return {row["address"]: row["id"] for _, row in now(study).incidents().iterrows() if row["articles"] == ["a"]}


@pytest.mark.parametrize(
    "text", [STORY + "\n", "\n" * 120 + STORY.replace("said. ", "said.\r\n\r\n").replace("é's", "e\u2019s")]
)
def test_verdicts_follow_the_same_words_in_another_layout(study, tmp_path, text):
    study = with_story(study, tmp_path, STORY)
    reviewing.reject(study, listed(study)["1000 block of Gorse St"])
    study = with_story(study, tmp_path, text, ["stories.jsonl"])
    assert list(listed(study)) == ["400 block of Fir St"]
    assert list(listed(rebuilt(study))) == ["400 block of Fir St"]
    assert review_warnings(now(study)) == []


def test_a_verdict_is_called_unattached_until_its_words_return(study, tmp_path):
    study = with_story(study, tmp_path, STORY)
    reviewing.reject(study, listed(study)["1000 block of Gorse St"])
    study = with_story(study, tmp_path, STORY.replace("Gorse", "Ivy"), ["stories.jsonl"])
    assert len(listed(study)) == 2 and "1 verdict is unattached" in review_warnings(study)[0]
    study = with_story(study, tmp_path, f" {STORY}", [now(study).settings.news[-1].file])
    assert list(listed(study)) == ["400 block of Fir St"] and review_warnings(study) == []


def test_an_added_incident_keeps_its_words(study, tmp_path):
    text = "Someone made off with a bicycle on Wednesday behind the old cannery."
    study = with_story(study, tmp_path, text)
    start = text.index("old cannery")
    adding.add_incident(study, study.articles().index[-1], (start, start + 11), type="theft")
    before = list(listed(study))
    study = with_story(study, tmp_path, f"\n\n\n{text}", ["stories.jsonl"])
    assert list(listed(study)) == before != [] and review_warnings(study) == []


@pytest.mark.parametrize("state", ["missing", "empty"])
def test_lost_reviews_are_named_even_after_a_build(study, state):
    assert review_warnings(study) == []
    reviewing.reject(study, of(study, "n1")["id"])
    file = study.review_store.path
    file.unlink() if state == "missing" else file.write_bytes(b"")
    assert f"is {state}" in review_warnings(now(study))[0]
    assert f"is {state}" in review_warnings(rebuilt(study))[0]
