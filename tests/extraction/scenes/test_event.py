import pytest

from extraction.article import Article
from extraction.encoder import Encoder
from extraction.extractor import Extractor
from extraction.scenes.event import EventReader, Excerpt

AT = "in the 2600 block of Pell Road"


@pytest.fixture(scope="module")
def extractor():
    return Extractor.load()


@pytest.fixture(scope="module")
def scenes(extractor):
    def scenes(text, title=""):
        (found,) = extractor.extract([Article("a", title, "2021-06-16", text)])
        return [mention for mention in (*found.mentions, *found.places) if mention.role == "incident"]

    return scenes


@pytest.mark.parametrize(
    ("event", "text"),
    [
        ("accident", f"Two people were killed Monday when their car skidded into a truck {AT}, police said."),
        ("accident", f"A boy accidentally shot himself on Friday at a home {AT}."),
        ("fire", f"A woman was killed Monday in a house fire {AT}. Investigators blamed a frayed cord."),
        ("death", f"A man died of a self-inflicted gunshot wound Monday {AT}."),
        ("death", f"Police found a woman dead Monday {AT}. The coroner said that she died of natural causes."),
        ("animal", f"Police said a man was attacked and bitten by two loose dogs Monday {AT}."),
        (
            "unfounded",
            f"A stabbing reported Monday {AT} never happened, and the caller has admitted lying, police said.",
        ),
        ("history", f"Ninety years ago this week, a bandit robbed the ticket office {AT} and shot its clerk."),
    ],
)
def test_what_is_no_crime_is_named(scenes, event, text):
    (scene,) = scenes(text)
    assert (scene.event, scene.circumstance) == (event, None)
    assert scene.crime_probability < 0.4


@pytest.mark.parametrize(
    "sentence",
    [
        "Volunteers will read the names of murder victims at a vigil in the @ on Sunday.",
        "The grill in the @ serves a killer brisket, and the pie is a steal.",
    ],
)
def test_words_of_crime_do_not_make_one(sentence):
    (shares,) = EventReader(None).probabilities([Excerpt("", "", "", sentence, "", False)], ["a"])
    assert shares[:4].sum() < 0.4


@pytest.mark.parametrize(
    "text",
    [
        f"Burglars took a drill press and an exercise bike from a garage {AT} on Monday.",
        f"Alert: stabbing {AT}. Stay clear of the area.",
        f"A sophomore says that a man she knew raped her {AT} in March. She has not gone to the police.",
        "A student was fondled in Garnet Hall on Monday night, the university said.",
        f"A man was arrested Tuesday in last year's killing of a grocer {AT}.",
        f"Police said someone set the fire that gutted a shop Monday {AT}.",
        f"A man walking two dogs was punched and robbed Monday {AT}.",
        f"A couple were found shot dead {AT} on Friday in a murder-suicide.",
        "THEFTS\nPell Rd., 2600 block, 4 p.m. June 9. A fire pit was taken from a yard.",
    ],
)
def test_a_crime_is_kept(scenes, text):
    (scene,) = scenes(text)
    assert (scene.event, scene.circumstance) == ("crime", None)
    assert scene.crime_probability > 0.7


@pytest.mark.parametrize(
    ("circumstance", "text"),
    [
        ("police_shooting", f"Two deputies shot and killed an armed man Monday {AT}, the sheriff said."),
        ("suspect_shot", f"A homeowner shot a burglar who was climbing through her window Monday {AT}."),
        ("accident", f"A teenager accidentally shot his friend Monday {AT} while playing with a revolver."),
    ],
)
def test_a_crime_that_files_often_leave_out_has_its_circumstance(scenes, circumstance, text):
    (scene,) = scenes(text)
    assert (scene.event, scene.circumstance) == ("crime", circumstance)


def test_each_scene_of_a_round_up_has_its_own_event(scenes):
    text = (
        f"A clerk was robbed at gunpoint Monday {AT}, police said.\n\n"
        "Separately, a driver was killed Tuesday when his van overturned on ice in the 100 block of Osprey Lane."
    )
    assert [scene.event for scene in scenes(text)] == ["crime", "accident"]


def test_the_encoder_reads_only_doubtful_scenes_and_few_of_one_article(monkeypatch):
    read = []
    scores = Encoder.scores
    monkeypatch.setattr(Encoder, "scores", lambda self, pieces: read.append(pieces) or scores(self, pieces))
    reader = EventReader(None)
    plain = "A man was shot and robbed at gunpoint in the @, police said. The suspect fled."
    more = "Detectives are looking for the gunman, who took a wallet. " * 5
    reader.probabilities([Excerpt("Man shot in robbery", "", "", plain, more, False)], ["a"])
    assert not read
    vague = [Excerpt("", "", "", f"Something happened in the @ at {number}.", "", False) for number in range(40)]
    reader.probabilities(vague, ["a"] * 39 + ["b"])
    assert len(read) == 26


def test_reports_that_differ_only_in_hour_weekday_and_exact_age_are_read_once(monkeypatch):
    read = []
    scores = Encoder.scores
    monkeypatch.setattr(Encoder, "scores", lambda self, pieces: read.append(pieces) or scores(self, pieces))
    told = [("31", "4:10 a.m. Friday"), ("38", "11 p.m. Sunday"), ("3", "4:10 a.m. Friday")]
    reports = [Excerpt("", "", "", f"A {age}-year-old was found at {when} in the @.", "", False) for age, when in told]
    EventReader(None).probabilities(reports, ["a", "b", "c"])
    assert len(read) == 2
