import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.article import Article
from extraction.errors import ExtractionError
from extraction.incident_types import INCIDENT_TYPES
from extraction.relevance.topics import BUCKETS, Topics, cue_features, hashed_features, to_scores, topic_file, words_of
from extraction.training.topic_models import fit_own_topic, judgements
from tests.invented_labels import FILLER, subject_row

REPORT = (
    "Police are investigating after a student was sexually assaulted early Sunday morning near the library. "
    "The victim told officers that the suspect grabbed her and then fled. No one has been arrested, a sergeant said."
)
COLUMN = (
    "We must change the culture of sexual assault on our campus. Survivors of rape deserve better policies, and "
    "prevention programs should reach all of us. Why does our society still look away from this issue?"
)
ROBBERY = (
    "A man robbed a store at gunpoint on Monday night, police said. The robber demanded money from the clerk and "
    "fled with the cash before officers arrived. Detectives are investigating the robbery."
)


def article(text):
    return Article("a", "", None, text)


def about(subject, number):
    row = subject_row(subject, number)
    return Article(row["id"], "", None, row["text"])


def test_a_report_is_central_and_a_column_is_merely_relevant():
    report, column, robbery = Topics.load().score([article(text) for text in (REPORT, COLUMN, ROBBERY)])
    assert (report.central, column.central, robbery.central) == (["sexual"], [], ["robbery"])
    assert column.relevant == ["sexual"]
    assert tuple(report.scores) == INCIDENT_TYPES


@pytest.mark.parametrize("text", ["", "La policía detuvo a un hombre por un robo en la calle. Police rape robbery."])
def test_what_is_not_english_scores_nothing(text):
    [found] = Topics.load().score([article(text)])
    assert (found.english, found.central, found.relevant, set(found.scores.values())) == (False, [], [], {0})


def test_a_score_does_not_depend_on_the_batch():
    articles = [article(text) for text in (REPORT, "", COLUMN, ROBBERY)]
    topics = Topics.load()
    assert topics.score(articles * 20) == [topics.score([one])[0] for one in articles] * 20


def test_the_strongest_topic_comes_first():
    [found] = Topics.load().score([article(f"{ROBBERY} The clerk was shot and wounded, and is stable in hospital.")])
    assert len(found.central) > 1
    assert [found.scores[name] for name in found.central] == sorted(map(found.scores.get, found.central), reverse=True)


def test_margins_map_to_scores_as_in_the_paper():
    assert to_scores(np.array([-3, -1, 0, 0.5, 1, 4])).tolist() == [0, 0, 500, 750, 1000, 1000]


def test_a_topic_is_learned_from_a_few_articles_and_presumed_negatives(tmp_path):
    judged = judgements([(about("flood", number), "central") for number in range(4)], "flood")
    news = [about(subject, number) for subject in ("sport", "school") for number in range(10)]
    fit_own_topic("flood", judged, news).model.save(tmp_path / topic_file("flood"))
    flood, sport, report = Topics.load(tmp_path).score([about("flood", 9), about("sport", 12), article(REPORT)])
    assert (flood.central, sport.central, report.central) == (["flood"], [], ["sexual"])


def test_unlabelled_articles_on_the_topic_are_not_kept_as_negatives():
    judged = judgements([(about("flood", number), "central") for number in range(6)], "flood")
    news = [about(subject, number) for subject in ("sport", "school") for number in range(20)]
    hidden = [about("flood", number) for number in range(19, 22)]
    scores = fit_own_topic("flood", judged, news + hidden).held_out_scores
    assert len(judged + news) <= len(scores) < len(judged + news + hidden)


def test_an_entity_is_told_from_its_words_apart(tmp_path):
    def telling(words, number):
        return Article(f"{words}{number}", "", None, f"{FILLER} So did {words}, ref {number}.")

    grades = [(telling("Tarn Mill", n), "central") for n in range(5)] + [
        (telling("tarn, mill", n), "junk") for n in range(12)
    ]
    fit_own_topic("mill", judgements(grades, "mill"), []).model.save(tmp_path / topic_file("mill"))
    found = Topics.load(tmp_path).score([telling("Tarn Mill", 40), telling("mill, tarn", 41)])
    assert [one.central for one in found] == [["mill"], []]


@pytest.mark.parametrize(
    ("name", "central", "others", "message"),
    [("../up", 4, 12, "cannot name"), ("flood", 2, 12, "at least 3"), ("flood", 4, 2, "--unlabelled")],
)
def test_too_little_to_learn_from_is_refused(name, central, others, message):
    judged = judgements([(about("flood", number), "central") for number in range(central)], name)
    with pytest.raises(ExtractionError, match=message):
        fit_own_topic(name, judged, [about("sport", number) for number in range(others)])


def test_a_damaged_model_is_named(tmp_path):
    (tmp_path / topic_file("flood")).write_text("not arrays")
    with pytest.raises(ExtractionError, match=r"topic-flood\.npz"):
        Topics.load(tmp_path)


def words(text, title=""):
    return words_of(Article("a", title, None, text))


def test_preprocessing_is_the_papers():
    assert words("Can't, can’t; HIGH-performing Café").whole == {b"cant", b"highperforming", "café".encode()}


def test_words_of_other_scripts_are_ignored():
    assert words("one полиция twoπ three—four").whole == {b"one", b"three", b"four"}


def test_quoted_words_are_not_the_writers_own():
    found = words('“We must act,” she said. "You should," he added.')
    assert found.narration == {b"she", b"said", b"he", b"added"}
    assert b"must" in found.whole


def test_the_lead_is_the_headline_and_the_opening():
    found = words("filler " * 80 + "late", title="Headline")
    assert found.lead == {b"headline", b"filler"}


def test_entities_are_runs_of_capitalised_words():
    assert words("It sued The Tarn Mill Company in Marlow.").entities == {b"tarn mill company"}


def test_cues_count_different_words_of_a_class():
    assert cue_features({b"jury", b"trial", b"judge", b"tea"}) == [b"court 1", b"court 2", b"court 3"]


def test_features_are_binary():
    once, often = (hashed_features([words(text)], set()) for text in ("kettle lid", "kettle kettle lid kettle"))
    assert sorted(zip(once.buckets, once.values, strict=True)) == sorted(zip(often.buckets, often.values, strict=True))


def test_stop_words_and_words_not_kept_are_never_hashed():
    kept = hashed_features([words("the kettle zorbly")], {b"the"}, kept={b"kettle", b"the"})
    assert set(kept.buckets) == set(hashed_features([words("kettle")], set()).buckets)


@given(st.text(st.characters()))
def test_any_text_gives_valid_features(text):
    features = hashed_features([words(text)], set())
    assert np.all((features.buckets >= 0) & (features.buckets < BUCKETS))
    assert np.isfinite(features.values).all()
