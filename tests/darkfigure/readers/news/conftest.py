"""Invented exports in each vendor's layout, and the containers that they come in."""

import html
import io
import zipfile
from types import SimpleNamespace

import docx
import pytest

from darkfigure.readers.news.news_files import read_news
from darkfigure.readers.news.source import NewsOptions, Problem, TableIncident
from extraction.article import Article

FIRST = "A shed was burned on Tuesday in the 300 block of Tallow Lane, the police said."
SECOND = "A van was stolen on Friday near Wick Road and Taper Street."

# A paragraph that opens with * is set in bold.
# fmt: off
EXPORTS = {
    "nexis": [
        "Job Number: 1234", "Documents (2)", "1. Shed burned, March 2, 2020", "Client/Matter: -None-",
        "2. Van stolen", "Client/Matter: -None-", "Narrowed by:", "Content Type", "News",
        "Shed burned, March 2, 2020", "The Candle", "March 4, 2020 Wednesday 9:20 AM GMT", "Final Edition",
        "Copyright 2020 The Candle All Rights Reserved", "Length:\xa017 words", "Body", FIRST,
        "Classification", "Language: ENGLISH", "Load-Date: March 9, 2020", "End of Document",
        "Van stolen", "The Candle", "Samstag 7. März 2020", "Length: 12 words", "Body", SECOND, "End of Document",
    ],
    "lexisnexis": [
        "Download Request: Selected Items: 4, 9", "Time Of Request: Friday, May 1, 2020",
        "4 of 80 DOCUMENTS", "The Candle", "March 4, 2020 Wednesday", "Final Edition", "Shed burned, March 2, 2020",
        "SECTION: METRO; Pg. 2", "LENGTH: 17 words", FIRST, "GRAPHIC: A shed", "LOAD-DATE: March 9, 2020",
        "Copyright 2020 The Candle",
        "9 of 80 DOCUMENTS", "Copyright 2020 The Candle", "The Candle", "March 7, 2020, Saturday", "LENGTH: 12 words",
        "HEADLINE: Van stolen", "BODY:", SECOND, "LANGUAGE: ENGLISH",
    ],
    "factiva": [
        "Metro", "*Shed burned, March 2, 2020", "By A Staff Writer", "17 words", "4 March 2020", "09:20", "The Candle",
        "CNDL", "English", "Copyright 2020 The Candle", FIRST, "Document CNDL000020200304eg3400001",
        "*Van stolen", "12 mots", "7 mars 2020", "The Candle", "CNDL", "Anglais", "(c) 2020 The Candle", SECOND,
        "Document CNDL000020200307eg3700002", "Search Summary", "Results Found", "2",
    ],
    "factiva with indexing": [
        "SE", "Metro", "HD", "Shed burned, March 2, 2020", "WC", "17 words", "PD", "4 March 2020", "SN", "The Candle",
        "LP", FIRST, "NS", "gcrim : Crime", "AN", "Document CNDL000020200304eg3400001",
        "HD", "Van stolen", "WC", "12 words", "PD", "7 March 2020", "SN", "The Candle", "TD", SECOND,
        "AN", "Document CNDL000020200307eg3700002",
    ],
    "proquest": [
        "Report Information from ProQuest", "_" * 60, "Table of contents", "1. Shed burned", "_" * 60,
        "Document 1 of 2", "Shed burned, March 2, 2020", "Abstract: None available.", f"Full text: {FIRST}",
        "Subject: Fires", "Publication title: The Candle; Wickham", "Publication date: Mar 4, 2020",
        "ProQuest document ID: 11", "_" * 60,
        "Document 2 of 2", "Van stolen", "Publication info: The Candle ; Wickham [Wickham]07 Mar 2020: A.2.",
        f"Abstract: {SECOND}", "Links: none", "Full text: Not available.", "ProQuest document ID: 12", "_" * 60,
        "Contact us at: example",
    ],
    "proquest in cells": [
        "Shed burned, March 2, 2020", "FULL TEXT", FIRST, "DETAILS", "Subject:", "Fires", "Publication title:",
        "The Candle", "Publication date:", "Mar 4, 2020", "Database:", "Newsstream",
        "Van stolen", "FULL TEXT", SECOND, "DETAILS", "Publication title:", "The Candle", "Publication date:",
        "Mar 7, 2020", "Database:", "Newsstream",
    ],
}
# fmt: on


def as_txt(paragraphs):
    return "\r\n\r\n".join(p.lstrip("*") for p in paragraphs).encode("utf-8-sig")


def as_html(paragraphs):
    tags = (f"<b>{html.escape(p[1:])}</b>" if p.startswith("*") else html.escape(p) for p in paragraphs)
    return ("<html><body>" + "".join(f"<div>{tag}</div>" for tag in tags)).encode()


def as_rtf(paragraphs):
    runs = (rf"{{\b {p[1:]}}}" if p.startswith("*") else p for p in paragraphs)
    text = "".join(c if c.isascii() else rf"\u{ord(c)}?" for c in "\\par\n".join(runs))
    return rf"{{\rtf1\ansi {text}}}".encode()


def as_docx(paragraphs):
    document, data = docx.Document(), io.BytesIO()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph.lstrip("*"), "Heading 1" if paragraph.startswith("*") else None)
    document.save(data)
    return data.getvalue()


def as_pdf(*pages):
    from pypdf import PdfWriter
    from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

    def entries(**values):
        return DictionaryObject({NameObject(f"/{k}"): NameObject(v) if v == str(v) else v for k, v in values.items()})

    writer, data = PdfWriter(), io.BytesIO()
    font = entries(Type="/Font", Subtype="/Type1", BaseFont="/Helvetica", Encoding="/WinAnsiEncoding")
    for lines in pages:
        page, stream = writer.add_blank_page(612, 792), DecodedStreamObject()
        shown = " ".join(f"<{line.lstrip('*').encode('cp1252').hex()}> Tj T*" for line in lines)
        stream.set_data(f"BT /F1 9 Tf 12 TL 40 760 Td {shown} ET".encode())
        page[NameObject("/Resources")] = entries(Font=entries(F1=font))
        page.replace_contents(stream)
    writer.write(data)
    return data.getvalue()


def as_zip(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


@pytest.fixture(scope="session")
def made():
    savers = {"txt": as_txt, "html": as_html, "rtf": as_rtf, "docx": as_docx, "pdf": as_pdf, "zip": as_zip}
    return SimpleNamespace(exports=EXPORTS, first=FIRST, second=SECOND, **savers)


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Save the content under a name, read it, and sort what comes out."""
    folder = tmp_path_factory.mktemp("news")

    def read(name, content=None, **options):
        path = folder / name
        if content is not None:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        items = list(read_news(path, options=NewsOptions(**options)))
        problems = [item for item in items if isinstance(item, Problem)]
        return SimpleNamespace(
            articles=[item for item in items if isinstance(item, Article)],
            incidents=[item for item in items if isinstance(item, TableIncident)],
            skipped=[str(problem) for problem in problems if problem.skipped],
            warnings=[str(problem) for problem in problems if not problem.skipped],
        )

    return read
