from datetime import date

import pytest

from extraction.article import Article, Mention
from extraction.scenes.day import DayReader
from extraction.scenes.document import Document, TaggedScene, setting_of


@pytest.fixture(scope="module")
def scene():
    """The mention of the place at @, in a story of Wednesday, 16 June 2021."""
    reader = DayReader(None)

    def read(story, minute=None, place="400 block of Pell Street"):
        start, text = story.index("@"), story.replace("@", place)
        document = Document(
            Article("a", "", "2021-06-16", text, published_minute=minute), text, [(start, start + len(place))]
        )
        (found,) = document.places
        mention = Mention(
            start=0, end=0, text="", sentence_start=0, sentence_end=0, role="incident", scene_probability=1
        )
        reader.read([TaggedScene(mention, document, found, setting_of(document, found))])
        return mention

    return read


def june(*days):
    return tuple(day and date(2021, 6, day) for day in days)


def days_of(mention):
    return mention.date, mention.date_from, mention.date_to


@pytest.mark.parametrize(
    ("story", "minute", "days"),
    [
        ("Officers are on the scene of a stabbing in the @. Keep away.", 900, june(16, 16, 16)),
        ("Officers are on the scene of a stabbing in the @. Keep away.", 20, june(16, 15, 16)),
        ("(2/4) Alert: carjacking in the @. Lookout for a red van.", None, june(16, 15, 16)),
        ("Alert: Stabbing at 2348 hrs in the @. No lookout.", 20, june(15, 15, 15)),
        ("Officers were sent to the @ at 4:10 p.m. and found a man with a stab wound.", None, june(None, 15, 16)),
        ("Officers were sent to the @ at 4:10 p.m. and found a man with a stab wound.", 1200, june(16, 16, 16)),
    ],
)
def test_news_with_no_day_word_is_dated_by_its_publication(scene, story, minute, days):
    mention = scene(story, minute)
    assert days_of(mention) == days
    assert mention.date_probability > 0.6


@pytest.mark.parametrize(
    "story",
    [
        "Relatives on Tuesday tripled the reward in the death of a cook who was stabbed in the @.",
        "Detectives said Tuesday that they have named the man who robbed a florist in the @.",
        "A cook died Tuesday of the injuries that he suffered in a beating in the @.",
        "A palm print has tied an inmate to a rape in the @, the sheriff announced Tuesday.",
        "Reported: 6/15/21 4:10 PM\nOccurred: Unknown\nLocation: @\nA student was groped.",
    ],
)
def test_a_later_step_gives_neither_day_nor_hour(scene, story):
    mention = scene(story)
    assert (*days_of(mention), mention.time) == (None,) * 4


@pytest.mark.parametrize(
    "story",
    [
        "Reported: 6/15/21 9:05 AM\nOccurred: 6/12/21 10:40 PM\nLocation: @\nA student was groped.",
        "Date of notice:\nJune 16, 2021\nLocation:\n@\nDate & time of incident:\nJune 12, 2021, 10:40 p.m.",
        "On June 15, 2021, at 9:05 a.m., officers were told of a robbery in the @. It happened June 12 at 2240 hours.",
        "A cook who was shot in the @ died at 3:20 a.m. Tuesday. The shooting happened about 10:40 p.m. Saturday.",
        "A cook was shot Saturday in the @. He was pronounced dead at 11:55 p.m. Officers were called at 10:40 p.m.",
    ],
)
def test_the_day_and_hour_are_the_crimes(scene, story):
    mention = scene(story)
    assert (mention.date, mention.time) == (date(2021, 6, 12), "22:40")


def test_a_stated_range_gives_its_first_day(scene):
    mention = scene("A burglary occurred in the @ between 06/11/21 1800 hours and 06/14/21 0730 hours.")
    assert (days_of(mention), mention.time) == (june(11, 11, 14), "18:00")


def test_a_range_that_holds_the_day_widens_it(scene):
    mention = scene("On 06-14-2021 07:30:00, a burglary occurred in the @.\nTools went between 06/11/21 and 06/14/21.")
    assert days_of(mention)[1:] == june(11, 14)


def test_overnight_allows_both_days(scene):
    assert days_of(scene("A shop in the @ was burgled overnight."))[1:] == june(15, 16)


def test_an_address_holds_no_date(scene):
    mention = scene("A man was robbed June 3, @, police said.", place="1987 Pell Avenue")
    assert mention.date == date(2021, 6, 3)


def test_a_day_lies_in_the_year_that_the_story_names(scene):
    story = "A jury on Monday convicted a man of a 2017 murder.\nHe stabbed a cook in the @ on March 9, jurors heard."
    assert scene(story).date == date(2017, 3, 9)


def test_a_weekday_lies_in_the_week_that_the_story_names(scene):
    story = "Detectives want to name a man who robbed a cook last week. He struck at 4 a.m. on Tuesday in the @."
    assert scene(story).date == date(2021, 6, 8)


def test_a_gathering_at_the_scene_does_not_date_the_crime(scene):
    assert scene("Friends prayed Tuesday evening in the @, where a cook was stabbed to death.").date is None


def test_a_story_rewritten_after_its_date_may_tell_of_later_days(scene):
    story = "Updated June 20: a suspect is in jail.\nA cook was shot in the @ on Saturday, June 19, police said."
    assert scene(story).date == date(2021, 6, 19)


@pytest.mark.parametrize("crime", ["a sexual assault", "a robbery"])
def test_an_alert_with_a_stamp_is_dated_whatever_its_crime(scene, crime):
    mention = scene(f"Take care in reading this.\n\nOn 06-16-2021 14:30:00, {crime} occurred in the @.")
    assert (mention.date, mention.time) == (date(2021, 6, 16), "14:30")


def test_an_arrest_notice_is_dated_by_the_offence(scene):
    story = (
        "Detectives announce an arrest in a robbery that occurred on Friday, June 4, 2021, in the @.\n"
        "On Tuesday, June 15, 2021, a 30-year-old man was arrested and charged."
    )
    assert scene(story).date == date(2021, 6, 4)
