import shutil
import subprocess
import sys
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.article import Article
from extraction.errors import ExtractionError
from extraction.extractor import Extractor
from extraction.model_files import SHIPPED

ROUND_UP = """MARLOW — Two people were killed and five wounded in shootings over the weekend, police said.

About 2:15 a.m. Sunday, a 24-year-old man was shot in the head in the 700 block of East
Fenner Street. He was pronounced dead at 3 a.m. He lived in the 100 block of West
Osprey, the medical examiner's office said.

At 9:40 p.m. Saturday, a woman was shot in the leg near 63rd and Pell in south suburban
Harwick. She was taken to a hospital in good condition."""
BLOTTER = """These were among incidents reported by the police.
ROBBERIES
FENNER ST. N., 400 block, 10:28 p.m. July 20. Two men demanded cash from a pedestrian.
VEHICLE THEFTS
Osprey Ct., unit block, 11 p.m. July 22 to 6 a.m. July 23. A 2004 Honda was stolen.
VANDALISM
Pell Rd., 1200 block. A window was broken."""


def iso(day):
    return day and day.isoformat()


@pytest.fixture(scope="module")
def extractor():
    return Extractor.load()


@pytest.fixture(scope="module")
def mentions(extractor):
    return lambda text, published="2016-08-01": extractor.extract([Article("a", "", published, text)])[0].mentions


@pytest.mark.parametrize(
    "marked",
    [
        "A man was robbed in the [1200 block of North Fenner Street] in Marlow.",
        "Police were called to [159 Osprey Lane], Apt. 4, on Friday.",
        "It happened at the intersection of [17th and Pell Avenue] at noon.",
        "He was shot near [Fenner and Osprey streets], police said.",
        "She was attacked on [Fenner Street between 4th and 5th streets] last night.",
        "Cars were entered on [Fenner Ave.], [Osprey Dr.] and [Pell Rd.] overnight.",
        "The chase began on [Route 29] and ended on [Interstate 64].",
        "A student was assaulted in the [Osprey Road] area.",
        "The Wall Street Journal reported that the Supreme Court had ruled on Monday.",
        "A K-9 found the AK-47, officers wrote on Facebook.",
    ],
)
def test_spans(mentions, marked):
    wanted = [part.partition("]")[0] for part in marked.split("[")[1:]]
    assert [mention.text for mention in mentions(marked.replace("[", "").replace("]", ""))] == wanted


def test_a_wrapped_round_up_gives_each_scene_its_own_facts(mentions):
    assert [(" ".join(m.text.split()), m.role, m.type, iso(m.date), m.time, m.town) for m in mentions(ROUND_UP)] == [
        ("700 block of East Fenner Street", "incident", "homicide", "2016-07-31", "02:15", "Marlow"),
        ("100 block of West Osprey", "home", None, None, None, None),
        ("63rd and Pell", "incident", "assault", "2016-07-30", "21:40", "Harwick"),
    ]


def test_blotter_entries_take_their_heading_and_only_their_own_date(mentions):
    assert [(m.text, m.type, iso(m.date), iso(m.date_to)) for m in mentions(BLOTTER)] == [
        ("FENNER ST. N., 400 block", "robbery", "2016-07-20", "2016-07-20"),
        ("Osprey Ct., unit block", "vehicle_theft", "2016-07-22", "2016-07-23"),
        ("Pell Rd., 1200 block", "vandalism", None, None),
    ]


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("A woman died Monday, three days after she was shot Friday in the 300 block of Pell Road.", "2016-07-29"),
        ("A jury on Monday convicted a man of a May 2, 2014 killing in the 300 block of Pell Road.", "2014-05-02"),
        ("A man was sentenced Monday to 20 years. He killed a clerk in the 300 block of Pell Road.", None),
        ("A man was beaten, a jury heard Monday. He fled before the May 2009 murder on Pell Road.", None),
        ("A man was robbed in the 300 block of Pell Road, police said.", None),
    ],
)
def test_the_day_is_the_incidents_own(mentions, text, day):
    assert [(m.role, iso(m.date)) for m in mentions(text)] == [("incident", day)]


def test_an_entry_with_no_heading_is_typed_by_its_words(mentions):
    text = "Pell Rd., 1200 block, July 20. A wallet was stolen from a car.\nOsprey Ct., 300 block. A man was robbed."
    assert [mention.type for mention in mentions(text)] == ["theft", "robbery"]


def test_a_period_gives_an_interval_and_no_day(mentions):
    (scene,) = mentions("A woman was raped last month on Pell Road, police said.")
    assert (scene.type, scene.date, iso(scene.date_from), iso(scene.date_to)) == (
        "sexual",
        None,
        "2016-07-01",
        "2016-07-31",
    )


@pytest.mark.parametrize("published", [None, "2016"])
def test_no_day_without_a_day_of_publication(mentions, published):
    assert [m.date for m in mentions("A man was robbed Tuesday on Pell Road.", published)] == [None]


@pytest.mark.parametrize(
    "text",
    [
        "The rape trial resumes on Tuesday at the county courthouse, 310 Pell Avenue.",
        "Sexual violence must end. A survivors' group meets every week at 305 Osprey Lane.",
        "The man, 31, of the 900 block of Fenner Street, was charged with murder.",
    ],
)
def test_decoys_are_not_scenes(mentions, text):
    (mention,) = mentions(text)
    assert mention.role != "incident"


@pytest.mark.parametrize(
    ("text", "town"),
    [
        ("A man was shot Friday at 1147 Pell Street, Apt. 9, police said.", None),
        ("Although police came at once, a man was shot Friday on Pell Street in June.", None),
        ("Police testified in Osprey's trial that he shot a man on Pell Street.", None),
        ("University police said a student was robbed on Pell Road near a bus stop.", None),
        ("MARLOW — A man was shot Friday on Pell Street in the Eastwick neighborhood.", "Marlow"),
    ],
)
def test_towns(mentions, text, town):
    assert [m.town for m in mentions(text)] == [town]


def test_an_article_reads_the_same_in_any_batch(extractor):
    articles = [Article(str(n), "", "2016-08-01", text) for n, text in enumerate([ROUND_UP, "", BLOTTER, "On Pell."])]
    assert extractor.extract(articles) == [extractor.extract([article])[0] for article in articles]
    assert extractor.extract([]) == []


@settings(max_examples=100)
@given(
    st.lists(
        st.sampled_from([*(ROUND_UP + " " + BLOTTER).split(" "), "\n", "\0", "😀", "İ", "\r\n", "[1]"]), max_size=60
    )
)
def test_mentions_lie_in_order_within_any_text(mentions, words):
    text, done = " ".join(words), 0
    for mention in mentions(text):
        assert max(done, mention.sentence_start) <= mention.start < mention.end <= mention.sentence_end <= len(text)
        assert mention.text == text[mention.start : mention.end]
        done = mention.end


@pytest.mark.parametrize("piece", ["shot Monday on Pell Road in Marlow, ", BLOTTER, "Pell ", "9", "A.", "\n ", "]("])
def test_a_long_article_takes_no_undue_time(mentions, piece):
    def seconds(characters):
        start = time.process_time()
        mentions("Shot on Pell Road. " + piece * (characters // len(piece)))
        return time.process_time() - start

    # Five times the text would take 25 times as long if the work were quadratic.
    assert seconds(50_000) < 10 * seconds(10_000) + 2


def test_a_models_folder_overrides_only_what_it_holds(extractor, tmp_path):
    shutil.copy(SHIPPED / "roles.npz", tmp_path)
    assert Extractor.load(tmp_path).scenes.roles.classes == extractor.scenes.roles.classes
    (tmp_path / "roles.npz").write_bytes(b"not a model")
    with pytest.raises(ExtractionError, match=r"roles\.npz"):
        Extractor.load(tmp_path)


def test_an_unknown_tagger_is_refused_with_the_choices():
    with pytest.raises(ExtractionError, match="crf"):
        Extractor.load(tagger="nonsense")


def test_the_shipped_models_are_small():
    assert sum(path.stat().st_size for path in SHIPPED.iterdir()) < 40_000_000


def test_prediction_imports_nothing_heavy():
    code = "import sys; from extraction.extractor import Extractor; Extractor.load(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert {"sklearn", "scipy", "pandas", "sklearn_crfsuite"}.isdisjoint(loaded)
