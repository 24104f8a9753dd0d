"""What a PDF's pages show: runs of text gathered into lines, and the rules drawn between them."""

import io
import logging
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise, takewhile
from typing import Any, NamedTuple

import pdfplumber
from pdfminer.pdfdocument import PDFEncryptionError

from darkfigure.errors import InputError
from darkfigure.limits import MAX_LOG_PAGES

logging.getLogger("pdfminer").setLevel(logging.ERROR)  # it warns of every font that lacks a bounding box

SAME_PLACE = 3  # points
_SHORTEST_FULL_CELL = 6  # characters
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:r?uary|ch|il|e|y|ust|t|t?ember|ober)?\.?"
_DAY_IN_FIGURES = r"\d\d?([/.-])\d\d?\1(?:\d{4}|\d\d)|\d{4}([/.-])\d\d\2\d\d"
DATE = re.compile(rf"(?i)(?<![\w-])(?:{_DAY_IN_FIGURES}|{_MONTH} \d\d?|\d\d?[ -]{_MONTH})(?![\da-su-z])")
_HEADING_WORD = re.compile(
    r"date\w*|time\w*|occ\w*|report\w*|rpt\w*|case\w*|incident\w*|offen[cs]e\w*|crimes?|nature|class\w*|locat\w*|address"
    r"|dispos\w*|status|number|no|num|id|type|desc\w*|summary|synopsis|narrative|general|from|to|start|end|of|and|or"
    r"|category|charges?|cad|event|call|received|campus|clery|building|place|comments?|notes?|day|code|area|ref"
    r"|modified|updated|geography|street|block|violations?|details?"
)
_PAGE_NUMBER = re.compile(r"(?i)\bpage:? ?\d+( ?(of|/) ?\d+)?($|\s\s)|(^|\s\s)\d+ (of|/) \d+$")


class Run(NamedTuple):
    """Words that were printed together, in one style."""

    text: str
    left: float
    right: float
    top: float
    bottom: float
    style: tuple[bool, int]  # whether it is bold, and its size


@dataclass(frozen=True, eq=False)
class PrintedPage:
    across: list[tuple[float, float, float]]  # each rule's height, left and right
    down: list[tuple[float, float, float]]  # each rule's place from the left, top and bottom
    is_a_picture: bool


@dataclass(eq=False)
class PrintedLine:
    page: PrintedPage
    runs: list[Run]  # from left to right
    in_margin: bool = False  # part of the page's header or footer

    def __post_init__(self) -> None:
        self.top, self.bottom = min(run.top for run in self.runs), max(run.bottom for run in self.runs)
        self.text = "  ".join(run.text for run in self.runs)

    @property
    def is_overprinted(self) -> bool:
        return any(
            other.left < (run.left + run.right) / 2 and other.left - run.left < 10 * SAME_PLACE
            for run, other in pairwise(self.runs)
        )

    def gap_to(self, below: "PrintedLine") -> float:
        """In heights of a line, and endless where a page ends."""
        return (below.top - self.bottom) / max(self.bottom - self.top, 1) if below.page is self.page else float("inf")


def heading_share(text: str) -> float:
    """The share of the words that are such as logs name their columns with. What is in brackets only explains them."""
    words = re.findall(r"[a-z]+|\d+", re.sub(r"\(.*?(\)|$)", "", text.lower()).replace("#", " no "))
    return sum(bool(_HEADING_WORD.fullmatch(word)) for word in words) / max(len(words), 1)


def unwrap(pieces: Iterable[str]) -> str:
    """A cell's lines as one. Programs wrap a date or a number at its hyphen or slash."""
    return re.sub(r"(?<=\w[-/])\n", "", "\n".join(pieces)).replace("\n", " ")


def read_pages(name: str, data: bytes) -> tuple[list[PrintedPage], list[PrintedLine]]:
    if b"%%EOF" not in data.rstrip(b"\0")[-4096:]:
        raise InputError(f"{name} is cut short. Download it again.")
    pages, lines = [], []
    for characters, edges, has_pictures in _contents(name, data):
        across = [(edge["top"], edge["x0"], edge["x1"]) for edge in edges if edge["bottom"] - edge["top"] < 1]
        down = [(edge["x0"], edge["top"], edge["bottom"]) for edge in edges if edge["x1"] - edge["x0"] < 1]
        runs = _runs(characters, _column_lefts(_runs(characters, ())))
        pages.append(page := PrintedPage(across, down, is_a_picture=has_pictures and len(runs) < 2))
        lines += _lines(page, list(_level_with_labels(runs)))
    _mark_margins([list(own) for _, own in groupby(lines, key=lambda line: line.page)])
    return pages, lines


def _contents(name: str, data: bytes) -> Iterator[tuple[list[dict[str, Any]], list[dict[str, Any]], bool]]:
    try:
        with pdfplumber.open(io.BytesIO(data)) as pdf:
            if len(pdf.pages) > MAX_LOG_PAGES:
                raise InputError(f"{name} is over the limit of {MAX_LOG_PAGES:,} pages a file. Split it by year.")
            for page in pdf.pages:
                yield *_upright(page.chars, page.edges), bool(page.images or page.curves)
                page.close()
    except InputError:
        raise
    except Exception as error:  # pdfminer lets errors of any kind out of a damaged file
        if any(isinstance(cause, PDFEncryptionError) for cause in (error, *error.args)):
            raise InputError(f"{name} is locked with a password. Open it and print it to a new PDF.") from error
        raise InputError(f"{name} is a damaged PDF ({error}). Download it again.") from error


def _upright(
    characters: list[dict[str, Any]], edges: list[dict[str, Any]]
) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    """Turn a page whose text is printed sideways, and leave out what runs another way, such as a watermark."""
    by_direction = defaultdict(list)
    for character in characters:
        way = complex(*character["matrix"][:2])
        by_direction[(round(4 * way.real / abs(way)), round(4 * way.imag / abs(way))) if way else None].append(
            character
        )
    direction = max(by_direction, key=lambda one: len(by_direction[one]), default=None)
    if direction not in ((0, 4), (0, -4)):
        return by_direction[direction], edges

    def turned(box: dict[str, Any]) -> dict[str, Any]:
        if direction == (0, 4):
            return box | {"x0": -box["bottom"], "x1": -box["top"], "top": box["x0"], "bottom": box["x1"]}
        return box | {"x0": box["top"], "x1": box["bottom"], "top": -box["x1"], "bottom": -box["x0"]}

    return list(map(turned, by_direction[direction])), list(map(turned, edges))


def _column_lefts(runs: Sequence[Run]) -> set[float]:
    """Where many runs start. A cell that is full touches the next one, which only this place then tells apart."""
    counts = Counter(round(run.left, 2) for run in runs)
    fewest = max(1, 0.15 * max(counts.values(), default=0))
    return {left for left, count in counts.items() if count > fewest}


def _runs(characters: Sequence[dict[str, Any]], column_lefts: Collection[float]) -> list[Run]:
    """In the order of printing, since a spreadsheet's long cell runs on unseen under the next one."""
    # Where spaces are printed, any other gap is the edge of a cell.
    prints_spaces = sum(one["text"].isspace() for one in characters) > 0.04 * len(characters)
    runs: list[Run] = []
    for one in characters:
        text = " " if one["text"].isspace() else one["text"]
        left, right, top, bottom = one["x0"], one["x1"], one["top"], one["bottom"]
        size = bottom - top
        style = "bold" in str(one["fontname"]).lower(), round(size)
        last = runs[-1] if runs else None
        if last and abs(top - last.top) < 0.3 * size and style == last.style and not last.text.endswith("  "):
            gap = (left - last.right) / max(size, 1)
            starts_a_cell = (
                len(last.text) >= _SHORTEST_FULL_CELL and abs(gap) > 0.002 and round(left, 2) in column_lefts
            )
            if -0.3 < gap < (0.2 if prints_spaces else 0.5) and not starts_a_cell:
                space = " " if gap > 0.15 and not prints_spaces else ""
                runs[-1] = last._replace(text=last.text + space + text, right=right)
                continue
        if text != " ":
            runs.append(Run(text, left, right, top, bottom, style))
    return [part_of(run, 0, len(run.text.rstrip())) for run in runs if run.text.strip()]


def part_of(run: Run, start: int, end: int) -> Run:
    width = (run.right - run.left) / len(run.text)
    return run._replace(text=run.text[start:end], left=run.left + start * width, right=run.left + end * width)


def _level_with_labels(runs: list[Run]) -> Iterator[Run]:
    """Where both are centred in their boxes, a wrapped value starts above the label that is printed before it."""
    at = 0
    while at < len(runs):
        yield (label := runs[at])
        end = at = at + 1
        if label.text.endswith(":") and at < len(runs) and runs[at].left > label.right and runs[at].top < label.top - 2:
            while end < len(runs) and runs[end].left == runs[at].left and not runs[end].text.endswith(":"):
                end += 1
            value = runs[at:end]
            if len(value) > 1 and abs(value[0].top + value[-1].bottom - label.top - label.bottom) < 2 * SAME_PLACE:
                yield value[0]._replace(text=unwrap(run.text for run in value), top=label.top, bottom=label.bottom)
                at = end


def _lines(page: PrintedPage, runs: list[Run]) -> list[PrintedLine]:
    # Some printers make text bold by printing it twice.
    once = {(run.text, round(run.left / SAME_PLACE), round(run.top / SAME_PLACE)): run for run in runs}
    lines: list[list[Run]] = []
    for run in sorted(once.values(), key=lambda run: run.bottom):
        if not lines or run.bottom - lines[-1][0].bottom > 0.4 * (run.bottom - run.top):
            lines.append([])
        lines[-1].append(run)
    return [PrintedLine(page, sorted(line, key=lambda run: run.left)) for line in lines]


def _mark_margins(pages: list[list[PrintedLine]]) -> None:
    """A header or footer is at the same height on most pages, and nowhere else."""

    def wording(line: PrintedLine) -> str:
        may_be_a_record = len(line.runs) > 2 or re.search(r"[A-Za-z#] ?:( |$)", line.text)
        return re.sub(r"(?<=  )\d{1,3}(/\d+)?$" if may_be_a_record else r"\d+", "0", line.text)

    heights = defaultdict(list)
    for lines in pages:
        for line in lines:
            heights[wording(line)].append(line.top)

    def is_margin(line: PrintedLine) -> bool:
        found = heights[wording(line)]
        stays = len(found) > max(1, len(pages) / 2) and max(found) - min(found) < SAME_PLACE
        return stays or _PAGE_NUMBER.search(line.text) is not None

    for lines in pages:
        numbered = (line for line in (*lines[:5], *lines[-3:]) if _PAGE_NUMBER.search(line.text))
        for line in (*takewhile(is_margin, lines), *takewhile(is_margin, reversed(lines)), *numbered):
            line.in_margin = True
