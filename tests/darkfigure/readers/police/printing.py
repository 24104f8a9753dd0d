"""Print an invented campus log to a PDF, in the ways that programs do."""

import datetime as dt
import io
import random
import textwrap

from matplotlib import rc_context
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.transforms import Affine2D

WIDTH, HEIGHT, SIZE, LEADING = 792, 400, 8, 10
LETTER = 0.6 * SIZE  # Courier's width
OFFENCES = [
    "Robbery",
    "Theft from a Motor Vehicle (Petty)",
    "Burglary",
    "Sexual Battery",
    "Criminal Damage to Property",
]
PLACES = ["Quill Hall", "Ada Tern Memorial Library and Learning Commons", "100 Block of Alder St", "Lot 4"]
HEADINGS = {
    "Case Number": 9,
    "Date/Time Reported": 16,
    "Occurred": 16,
    "Nature": 20,
    "General Location": 24,
    "Disposition": 12,
}


def log(count=24, *, start=0):
    chance = random.Random(start)
    moments = (dt.datetime(2024, 3, 13, 8, 5) + dt.timedelta(hours=17 * row) for row in range(start, start + count))
    return [
        {
            "case": f"24-{101 + start + row:04}",
            "reported": f"{moment + dt.timedelta(hours=2):%m/%d/%Y %H:%M}",
            "occurred": f"{moment:%m/%d/%Y %H:%M}",
            "offence": chance.choice(OFFENCES),
            "place": chance.choice(PLACES),
            "outcome": chance.choice(["Open", "Closed", "Referred to the Dean"]),
        }
        for row, moment in enumerate(moments)
    ]


class Printer:
    """Points are counted from the top left. Each page has a dated title and a numbered footer."""

    def __init__(self, *, sideways=False):
        self.pages, self.sideways = [], sideways
        self.new_page()

    def new_page(self):
        self.pages.append(Figure(figsize=(HEIGHT / 72, WIDTH / 72) if self.sideways else (WIDTH / 72, HEIGHT / 72)))
        points = (
            Affine2D.from_values(0, 1, 1, 0, 0, 0) if self.sideways else Affine2D().scale(1, -1).translate(0, HEIGHT)
        )
        self.points = points.scale(1 / 72) + self.pages[-1].dpi_scale_trans
        self.text(250, 20, "Marlow College Police: Daily Crime Log", bold=True)
        self.text(250, 30, "From 03/13/2024 To 05/01/2024")
        self.text(30, HEIGHT - 10, "Printed: 05/02/2024 09:00")
        self.text(680, HEIGHT - 10, f"Page {len(self.pages)}")
        self.y = 55

    def is_full(self, lines=1):
        return self.y + lines * LEADING > HEIGHT - 30

    def text(self, x, y, words, *, bold=False):
        style = {"size": SIZE, "family": "Courier", "weight": "bold" if bold else "medium"}
        self.pages[-1].text(
            x, y, words, transform=self.points, rotation=90 * self.sideways, rotation_mode="anchor", **style
        )

    def line(self, *pieces):
        """Each piece is a place from the left and its words, which are bold if a third item says so."""
        if self.is_full():
            self.new_page()
        for x, words, *bold in pieces:
            self.text(x, self.y, words, bold=bool(bold))
        self.y += LEADING

    def rule(self, xs, ys):
        self.pages[-1].add_artist(Line2D(xs, ys, linewidth=0.5, transform=self.points))

    def pdf(self):
        with rc_context({"pdf.use14corefonts": True}), PdfPages(file := io.BytesIO()) as pdf:
            for page in self.pages:
                pdf.savefig(page)
        return file.getvalue()


def table(
    records,
    *,
    rules="grid",
    align="top",
    padding=4,
    header="each page",
    split=False,
    centred=False,
    notes=False,
    sideways=False,
):
    printer = Printer(sideways=sideways)
    edges = [30]
    for width in HEADINGS.values():
        edges.append(edges[-1] + width * LETTER + 8)

    def row(cells, *, is_header=False):
        wrapped = [textwrap.wrap(cell, width) for cell, width in zip(cells, HEADINGS.values(), strict=True)]
        height = max(map(len, wrapped))
        if printer.is_full(1 if split else height + 2 * notes):
            turn()
        if split and printer.is_full(height):
            draw([cell[:1] for cell in wrapped])
            turn()
            wrapped = [cell[1:] for cell in wrapped]
        draw(wrapped, is_header)

    def turn():
        printer.new_page()
        if header == "each page":
            row(HEADINGS, is_header=True)

    def draw(wrapped, is_header=False):
        height, top = max(map(len, wrapped)), printer.y - SIZE - padding / 2
        for left, width, cell in zip(edges, HEADINGS.values(), wrapped, strict=False):
            above = (height - len(cell)) * {"top": 0, "middle": 0.5, "bottom": 1}[align]
            for number, words in enumerate(cell):
                indent = (width - len(words)) * LETTER / 2 * (centred and is_header)
                printer.text(left + 4 + indent, printer.y + (above + number) * LEADING, words, bold=is_header)
        printer.y += height * LEADING + padding
        ends = top, printer.y - SIZE - padding / 2
        for y in ends if rules else ():
            printer.rule([edges[0], edges[-1]], [y, y])
        for x in edges if rules == "grid" else ():
            printer.rule([x, x], ends)

    row(HEADINGS, is_header=True)
    for record in records:
        row(record.values())
        if notes:
            printer.line((34, "Jo Ferrow, who lives in room 12, told an officer what she had seen from her"))
            printer.line((34, "window."))
            printer.y += padding
    return printer.pdf()


def fields(records, style):
    printer = Printer()
    if style == "two lines of headings":
        printer.line((30, "Case Number", 1), (250, "Date Reported", 1), (450, "Date Occurred", 1))
        printer.line((30, "Offense", 1), (250, "Location", 1), (450, "Disposition", 1))
    elif style == "fields under a row":
        printer.line((30, "Case Number", 1), (130, "Date Reported", 1), (250, "Date Occurred", 1), (400, "Nature", 1))
    printer.y += 4
    for record in records:
        case, reported, occurred, offence, place, outcome = record.values()
        if style == "several to a line":
            first, *rest = textwrap.wrap(place, 28)
            printer.line(
                (30, "Reported:", 1), (85, reported), (220, "Location:", 1), (275, first), (480, f"Case #: {case}")
            )
            for words in rest:
                printer.line((275, words))
            printer.line((30, "Occurred:", 1), (85, occurred), (400, "Disposition:", 1), (470, outcome))
            printer.line((30, "Incident:", 1), (85, offence))
            if case.endswith("7"):
                printer.line((85, "Arrested: Jo Ferrow"))
        elif style == "run together":
            printer.line((30, f"Case Number: {case} Date Reported: {reported[:10]} Time: {reported[11:]}"))
            printer.line((30, f"Nature: {offence} Date Occurred: {occurred[:10]} Time: {occurred[11:]}"))
            printer.line((30, f"Disposition: {outcome} Location: {place}"))
            printer.line((30, "Jo Ferrow told an officer what she had seen."))
        elif style == "one to a line":
            day = dt.datetime.strptime(occurred, "%m/%d/%Y %H:%M")
            printer.line((30, "Date Reported:"), (140, reported), (400, "Report #:"), (460, case))
            printer.line((30, "General Location:"), (140, place))
            printer.line((30, "Date Occurred From:"), (140, f"{day:%m/%d/%y - %a at %H:%M}"))
            printer.line((30, "Incident/Offenses:"), (140, offence))
            printer.line((30, "Disposition:"), (140, outcome))
        elif style == "labels above":
            printer.line((30, "Case Number", 1), (200, "Date Reported", 1), (400, "Date Occurred", 1))
            printer.line((30, case), (200, reported), (400, occurred))
            printer.line((30, "Offense", 1), (250, "Location", 1), (550, "Disposition", 1))
            printer.line((30, offence), (250, place), (550, outcome))
        elif style == "two lines of headings":
            first, *rest = textwrap.wrap(place, 28)
            printer.line((30, case), (250, reported), (450, occurred))
            printer.line((30, offence), (250, first), (450, outcome))
            for words in rest:
                printer.line((250, words))
        elif style == "fields under a row":
            printer.line((30, case), (130, reported), (250, occurred), (400, offence))
            printer.line((30, f"Location: {place}"), (400, f"Disposition: {outcome}"))
            printer.line((30, "Jo Ferrow told an officer what she had seen."))
        elif style == "titles and no colons":
            if printer.is_full(8):
                printer.new_page()
            printer.line((30, offence, 1))
            printer.line((30, place))
            for label, words in (
                ("Date Reported", reported),
                ("Incident/Case#", case),
                ("Date Occurred", occurred[:10]),
                ("Time Occurred", occurred[11:]),
                ("Disposition:", outcome),
            ):
                printer.line((40, label), (140, words))
        printer.y += 8
    return printer.pdf()
