"""Find where each article begins in a file of a layout that no vendor's reader knows.

Whatever the vendor, each article has a line with its date, in a header like the others'. Where the headers repeat, the
file is split at them. Where dates differ and the headers do not show which text is whose, no date can be trusted.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date
from itertools import accumulate, pairwise

from darkfigure.readers.news.documents import COPYRIGHT
from darkfigure.readers.news.published import date_span, stamp_if_clear
from extraction.dates.spellings import DateOrder

_LONGEST_HEADER = 8
_LONGEST_HEADLINE = 200
_HEADER_WORDS = 60  # more are a story, even with no full stop
_BLOTTER_DAYS = 31  # how far back the dated items of one article may go
_FULL_STOP = re.compile(r"(?:\w{4}|\b[a-z]{2,3})[.!][\"”]?$")
_LABEL = re.compile(r"([^\W\d][\w &/-]{0,30}):(?!//)")
_BYLINE = re.compile(r"(?i)by |.*\b(staff|correspondent|reporter|writer)s?$")
_OF_SOMETHING_ELSE = re.compile(
    r"(?i)occur|incident|offen[cs]e|reported|birth|\bdob\b|updat|modif|correct|load|accessed|retriev|print|when|\btime\b.*:$"
)
_PRINTED_ON = re.compile(r"\d\d?/\d\d?/\d{2,4}, \d\d?:\d\d(?: [AP]M)? \w{3}")  # a browser's page header
_PART_OF_A_DATE = re.compile(r"(?i)\b(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|[ap]\.?m|[ecmp][sd]?t|gmt|utc|at|on)\b")
_WORD = re.compile(r"[^\W\d_]{2,}")


@dataclass(frozen=True)
class DateLine:
    at: int
    written: str  # from the date to the end of the line
    label: str  # such as "published"
    words: str  # what else the line holds

    @property
    def shape(self) -> tuple[str, str]:
        return self.label, "" if self.label else self.words


@dataclass(frozen=True)
class Clipping:
    lines: list[str]
    title: str = ""
    written: str = ""  # its date


def date_lines(lines: list[str]) -> list[DateLine]:
    """The lines that could date an article: no sentence, and no label that gives the date to something else."""
    found = []
    for at, line in enumerate(lines):
        if len(line) > 120 or "://" in line or _PRINTED_ON.match(line) or not (span := date_span(line)):
            continue
        before, after = line[: span[0]].strip("#* "), line[span[1] :]
        words = _WORD.findall(_PART_OF_A_DATE.sub(" ", f"{before} {after}"))
        is_sentence = sum(word.islower() for word in words) > 2 or re.search(r"(?i)(?<![ap]\.m)[.,]$|\bblock\b", line)
        if not (is_sentence or (line[0].islower() and not _LABEL.match(line)) or _OF_SOMETHING_ELSE.search(before)):
            found.append(DateLine(at, line[span[0] :], _label(before), " ".join(words).lower()))
    return found


def split_clippings(lines: list[str]) -> list[Clipping]:
    """Nothing unless the headers repeat. Prose above the first header is a clipping with no date."""
    layout = _Layout(lines)
    shapes = defaultdict(list)
    for mark in layout.marks:
        shapes[mark.shape].append(mark)
    # Bylines differ from article to article, so the lines with no label are also tried together.
    groups = ([mark for mark in layout.marks if not mark.label], *shapes.values())
    return max((layout.split(group) for group in groups if len(group) > 1), key=len, default=[])


def rival_date(lines: list[str], day: str, order: DateOrder | None) -> bool:
    """Whether a line below the article's opening may date another article, so that `day` would be false for it."""
    layout = _Layout(lines)
    top = {mark.shape: mark.at for mark in reversed(layout.marks) if not layout.prose_between(0, mark.at)}
    for mark in layout.marks[1:] if top else layout.marks:
        other = (stamp_if_clear(mark.written, order) or "")[:10]
        if other == day[:10]:
            continue
        # Short posts may have no full stop, so any words will do between two lines of one shape.
        first = top.get(mark.shape, mark.at)
        if layout.words_between(first + 1, mark.at) and layout.words_between(mark.at + 1, len(lines)):
            return True
        if not (layout.prose_between(0, mark.at) and layout.prose_between(mark.at, len(lines))):
            continue
        if len(other) < 10 or len(day) < 10 or layout.headline_above(mark.at):
            return True
        if not -1 <= (date.fromisoformat(day[:10]) - date.fromisoformat(other)).days <= _BLOTTER_DAYS:
            return True
    return False


def _label(line: str) -> str:
    found = _LABEL.match(line)
    return found[1].lower() if found and len(found[1].split()) <= 3 else ""


def is_prose(line: str) -> bool:
    is_long = len(line) > _LONGEST_HEADLINE or (line.endswith(".") and len(line.split()) >= 10)
    return bool(is_long or _FULL_STOP.search(line[-8:])) and not COPYRIGHT.match(line)


class _Layout:
    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self.marks = date_lines(lines)
        self._prose_before = [0, *accumulate(map(is_prose, lines))]
        self._words_before = [0, *accumulate(len(line.split()) for line in lines)]
        self._counts = Counter(lines)
        self._label_counts = Counter(map(_label, lines))

    def prose_between(self, start: int, end: int) -> bool:
        return self._prose_before[end] > self._prose_before[start]

    def words_between(self, start: int, end: int) -> int:
        return max(0, self._words_before[end] - self._words_before[start])

    def headline_above(self, at: int) -> int | None:
        """How many lines up it is."""
        return next((at - index for index in self._above(at) if self._may_head(self._lines[index])), None)

    def split(self, marks: list[DateLine]) -> list[Clipping]:
        # Of a cover's date, a date in a headline and the byline's, the last is the article's.
        ends = [*(mark.at for mark in marks[1:]), len(self._lines)]
        marks = [
            mark
            for mark, end in zip(marks, ends, strict=True)
            if self.prose_between(mark.at, end) or self.words_between(mark.at, end) > _HEADER_WORDS
        ]
        if len(marks) < 2:
            return []
        above = [self.headline_above(mark.at) for mark in marks]
        first = [self._lines[index] for index in self._above(marks[0].at)]
        is_covered = self.prose_between(0, marks[0].at)
        if not all(above):
            below = all(self._may_head(self._lines[mark.at + 1]) for mark in marks)
            # A date may also close its article, and a heading may stand above the dated items of one.
            is_alike = len({mark.shape for mark in marks}) == 1 and not is_covered
            if not (is_alike and (below or not above[0] or marks[0].label)):
                return []
        labels = set(map(_label, first)) - {""}
        starts = []
        for mark, rise in zip(marks, above, strict=True):
            start = mark.at - rise if rise and all(above) else mark.at
            for index in self._above(start):
                line = self._lines[index]
                if not (_label(line) in labels or (line in first and self._counts[line] > 1)):
                    break
                start = index
            starts.append(start)
        clippings = [Clipping(self._lines[: starts[0]])] if is_covered else []
        for mark, rise, (start, end) in zip(marks, above, pairwise([*starts, len(self._lines)]), strict=True):
            title = self._lines[mark.at - rise if rise and all(above) else mark.at + 1]
            is_headline = self._may_head(title) and _WORD.search(_PART_OF_A_DATE.sub("", title))
            clippings.append(Clipping(self._lines[start:end], title if is_headline else "", mark.written))
        return clippings

    def _above(self, at: int) -> list[int]:
        """The lines of a header, going up from one of them."""
        indexes = range(at - 1, max(-1, at - 1 - _LONGEST_HEADER), -1)
        return [index for index in indexes if not self.prose_between(index, at)]

    def _may_head(self, line: str) -> bool:
        """The paper's name and the vendor's stand above most articles, and a headline above few."""
        is_common = self._counts[line] > max(1, len(self.marks) / 2)
        is_furniture = is_common or _BYLINE.match(line) or COPYRIGHT.match(line) or "://" in line
        # "Police: Man shot" is a headline, and "Section: Local" is not.
        is_field = _label(line) and (line.endswith(":") or self._label_counts[_label(line)] > len(self.marks) / 2)
        return bool(_WORD.search(line)) and not (is_furniture or is_field or is_prose(line))
