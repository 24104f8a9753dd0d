import pytest

from darkfigure.errors import InputError

VENDORS = ["nexis", "lexisnexis", "factiva", "factiva with indexing", "proquest", "proquest in cells"]


@pytest.mark.parametrize("container", ["txt", "html", "rtf", "docx", "pdf"])
@pytest.mark.parametrize("vendor", VENDORS)
def test_each_vendor_reads_the_same_in_each_container(read, made, vendor, container):
    found = read(f"export.{container.upper()}", getattr(made, container)(made.exports[vendor]))
    assert [(a.title, a.published, a.source, a.text) for a in found.articles] == [
        ("Shed burned, March 2, 2020", "2020-03-04", "The Candle", made.first),
        ("Van stolen", "2020-03-07", "The Candle", made.second),
    ]
    assert found.skipped == found.warnings == []


@pytest.mark.parametrize(
    ("vendor", "announced"),
    [
        ("nexis", {"Documents (2)": "Documents (3)"}),
        ("lexisnexis", {"Download Request: Selected Items: 4, 9": "Download Request: Selected Items: 4-5, 9"}),
        ("factiva", {"2": "3"}),
        ("proquest", {"Document 1 of 2": "Document 1 of 3"}),
    ],
)
def test_an_announced_count_is_checked(read, made, vendor, announced):
    found = read("export.txt", made.txt([announced.get(line, line) for line in made.exports[vendor]]))
    assert len(found.articles) == 2
    assert "announces 3 articles and holds 2" in found.warnings[0]


NOTICE = "We are sorry but there is an error in this document and it is not possible to display it."


@pytest.mark.parametrize(
    ("vendor", "before", "notice"),
    [
        ("nexis", "Van stolen", [NOTICE, "End of Document"]),
        ("lexisnexis", "9 of 80 DOCUMENTS", ["5 of 80 DOCUMENTS", NOTICE]),
        ("factiva", "*Van stolen", [NOTICE, "Document CNDL000020200305eg3500009"]),
        ("proquest", "Document 2 of 2", ["Document 2 of 2", NOTICE]),
    ],
)
def test_an_error_notice_costs_only_itself(read, made, vendor, before, notice):
    lines = made.exports[vendor]
    at = lines.index(before)
    found = read("export.txt", made.txt(lines[:at] + notice + lines[at:]))
    assert [article.text for article in found.articles] == [made.first, made.second]
    assert len(found.skipped) == 1
    assert "article 2" in found.skipped[0]


@pytest.mark.parametrize("vendor", ["nexis", "factiva"])
def test_a_download_cut_short_keeps_its_last_article(read, made, vendor):
    lines = made.exports[vendor]
    found = read("export.txt", made.txt(lines[: lines.index(made.second) + 1]))
    assert found.articles[1].text == made.second
    assert "ends in the middle" in found.warnings[0]


@pytest.mark.parametrize(("vendor", "line"), [("lexisnexis", "CITY: Wickham"), ("proquest", "Location: Wick Road")])
def test_a_blotters_own_labels_stay_in_its_text(read, made, vendor, line):
    lines = [part for p in made.exports[vendor] for part in ([p, line, "No one was hurt."] if made.first in p else [p])]
    assert read("export.txt", made.txt(lines)).articles[0].text == f"{made.first}\n\n{line}\n\nNo one was hurt."


def test_a_dateline_leads_the_text_and_the_day_of_loading_gives_only_a_year(read, made):
    lines = ["Van stolen", "The Candle", "Dateline: WICKHAM", "Body", made.second, "Load-Date: March 9, 2020"]
    [article] = read("one.docx", made.docx([*lines, "End of Document"])).articles
    assert (article.title, article.published, article.text) == ("Van stolen", "2020", f"WICKHAM — {made.second}")


@pytest.mark.parametrize(
    ("vendor", "line", "instead"),
    [
        ("lexisnexis", "Final Edition", ["SHOW: The Evening Candle 6:00 PM EST"]),
        ("lexisnexis", "SECTION: METRO; Pg. 2", ["BYLINE: Staff", "VOLUME: 12"]),
        ("lexisnexis", "4 of 80 DOCUMENTS", ["Dokument 4 von 80"]),
        ("factiva", "17 words", []),
        ("factiva", "Metro", ["Shed burned.......... 2", "Van stolen.......... 3", "Metro"]),
        ("nexis", "March 4, 2020 Wednesday 9:20 AM GMT", ["mercredi 4 mars 2020"]),
        ("nexis", "Body", []),
        ("proquest", "Publication date: Mar 4, 2020", ["Publication date: Mar 4-Mar 10, 2020"]),
        ("proquest", "Publication date: Mar 4, 2020", ["Fecha de publicación: 4 de marzo de 2020"]),
    ],
)
def test_other_forms_of_a_header(read, made, vendor, line, instead):
    lines = list(made.exports[vendor])
    lines[lines.index(line) : lines.index(line) + 1] = instead
    first, _ = read("export.txt", made.txt(lines)).articles
    assert (first.title, first.published, first.text) == ("Shed burned, March 2, 2020", "2020-03-04", made.first)


def test_a_pdfs_lines_and_pages_are_joined_again(read, made):
    title = ["A shed is burned and a van is stolen in a long week", "for Wickham"]
    first = [*title, "The Candle", "March 4, 2020", "Length: 20 words", "Body", made.first[:55].strip()]
    second = ["Page 2 of 2", title[0], made.first[55:].strip(), "End of Document"]
    [article] = read("one.pdf", made.pdf(first, second)).articles
    assert (article.title, article.text) == (" ".join(title), made.first)


def test_classic_exports_without_counters(read, made):
    one = "     The Candle\n\n     March 4, 2020\n\nShed\n\nLENGTH: 17 words\n\n{}\n\nLANGUAGE: ENGLISH\n\n"
    text = "".join(one.format(body) + "     Copyright 2020 The Candle\n\n" for body in (made.first, made.second))
    assert [article.text for article in read("export.txt", text).articles] == [made.first, made.second]


def test_unclosed_tags_do_not_cut_a_long_export_off(read, made):
    one = "<div class=c10/><div>{} of 400 DOCUMENTS<p>The Candle<p>March 4, 2020<p>Shed<p>LENGTH: 9 words<p>Text.</div>"
    assert len(read("export.html", "<html><body>" + "".join(map(one.format, range(1, 401)))).articles) == 400


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("empty.txt", b"", "is empty"),
        ("cut.docx", b"PK\3\4 and no more", "damaged"),
        ("cut.pdf", b"%PDF-1.4 and no more", "damaged"),
        ("old.doc", b"\xd0\xcf\x11\xe0" + bytes(600), "Save it as DOCX"),
        ("photo.png", b"\x89PNG" + bytes(range(256)), "not a news file"),
        ("cut.zip", b"PK\3\4", "damaged"),
    ],
)
def test_an_unreadable_file_is_refused_with_its_cause(read, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read(name, content)


def test_a_scan_is_refused_with_the_fix(read, made):
    with pytest.raises(InputError, match="OCR"):
        read("scan.pdf", made.pdf([]))
