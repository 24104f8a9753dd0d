import pytest

from darkfigure.errors import InputError
from darkfigure.readers.news.preview import NewsExample, preview_news


def test_a_preview_counts_the_articles_and_names_the_columns(tmp_path, made):
    path = tmp_path / "stories.csv"
    path.write_text(
        f'Headline,Pub date,Body\nFire at 312 Tallow Lane,2020-03-04,"{made.first}"\n'
        f"Van stolen,2020-01-07,{made.second}\nVan found,,{made.second}\n"
    )
    preview = preview_news(path)
    assert (preview.articles, preview.incidents, preview.undated, preview.whole) == (3, 0, 1, True)
    assert (preview.first_day, preview.last_day) == ("2020-01-07", "2020-03-04")
    assert preview.columns == {"title": "Headline", "text": "Body", "published": "Pub date"}
    assert preview.examples[0] == NewsExample("2020-03-04", "Fire at 3XX Tallow Lane", made.first)
    assert "1 article has no publication date" in preview.problems[0]
    start = preview_news(path, most=2)
    assert (start.articles, start.whole) == (2, False)


def test_a_preview_shows_a_tables_incidents(tmp_path):
    path = tmp_path / "incidents.csv"
    path.write_text("date,address,type\n2020-03-04,312 Tallow Lane,robbery\n")
    preview = preview_news(path)
    assert (preview.incidents, preview.examples) == (1, [NewsExample("2020-03-04", "3XX Tallow Lane", "Robbery")])


def test_a_preview_refuses_what_a_build_would(tmp_path):
    path = tmp_path / "weather.csv"
    path.write_text("station,rain\nA,1\nB,2\n")
    with pytest.raises(InputError, match="no column of article text"):
        preview_news(path)
