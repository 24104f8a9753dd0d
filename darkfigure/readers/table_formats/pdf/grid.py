"""A log that is printed as a table, with or without rules. Its header may be on each page or only the first."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np

from darkfigure.readers.table_formats.cells import column_names
from darkfigure.readers.table_formats.pdf.fields import LONGEST_WRAP, NOTES
from darkfigure.readers.table_formats.pdf.printed import (
    DATE,
    SAME_PLACE,
    PrintedLine,
    PrintedPage,
    Run,
    heading_share,
    unwrap,
)

_FEWEST_COLUMNS = 3
_TITLE = re.compile(r"(?i)\b(log|daily|police|university|college|department|safety)\b")
_CASE_HEADING, _CASE_NUMBER = re.compile(r"(?i)case|#|\bno\b|num|\bid\b"), re.compile(r"\S*\d{3}")
_GOES_ON = re.compile(r"(?i)(^|\s)(to|and|thru|through|between)$|[-–—]$")
_IS_AN_END = re.compile(r"(?i)(to|and|thru|through|end)\b|[-–—]")
_LABEL = re.compile(r"([A-Za-z#./() ]{3,30}?) ?:\s*")
_SUBJECTS = [
    re.compile(words) for words in ("case|#|number", "date|time", "offen|nature|charge", "locat|address", "dispos")
]
_MONTH_HEADING = re.compile(r"[A-Za-z]{3,9},? (19|20)\d\d")
_FAR = 2.5  # heights of a line


@dataclass
class _Placed:
    """A line of the table, with its runs sorted into columns."""

    line: PrintedLine
    cells: dict[int, list[Run]]
    spills: bool  # it is one run, across several columns
    has_key: bool = False  # it holds what each row has just one of: the day of the report, or the case's number

    @property
    def is_aside(self) -> bool:
        """Whether it is printed under its row and ignores the columns, as a narrative or a labelled field does."""
        return self.spills or bool(_label_of(self.line.runs[0]))

    def text(self, column: int) -> str:
        runs = self.cells.get(column, [])
        spaces = [" " * (run.left - before.right > 1) for before, run in pairwise(runs)]
        return "".join(space + run.text for space, run in zip(["", *spaces], runs, strict=False))


def _label_of(run: Run) -> str:
    found = _LABEL.match(run.text)
    return (
        found[1]
        if found and heading_share(found[1]) == 1 and not re.search(r"(?i)^(to|from|end|start)$", found[1])
        else ""
    )


def read_grids(lines: Sequence[PrintedLine]) -> list[list[dict[str, str]]]:
    """The rows under each different header."""
    headers = list(_headers(lines))
    tiered: dict[tuple[str, ...], list[dict[str, str]]] = defaultdict(list)
    sections: dict[tuple[str, ...], list[_Placed]] = defaultdict(list)
    for (start, end, headings), (following, *_) in pairwise([*headers, (len(lines), 0, [])]):
        body = [line for line in lines[end:following] if not line.in_margin]
        if following < len(lines) and lines[following].page is not lines[start].page:
            titles = [line for line in body if line.page is lines[following].page]
            body = body[: len(body) - len(titles)] if all(len(one.runs) < _FEWEST_COLUMNS for one in titles) else body
        if _is_tiered(lines[start:end], headings):
            tiered[tuple(line.text for line in lines[start:end])] += _tiered_rows(lines[start:end], body)
            continue
        edges = [_edge(one, other, lines[start:end], body) for one, other in pairwise(headings)]
        sections[tuple(column_names([run.text for run in headings]))] += [_place(line, edges) for line in body]
    tables = [[_as_row(row, names) for row in _rows(placed, names)] for names, placed in sections.items() if placed]
    return [*tables, *tiered.values()]


def _headers(lines: Sequence[PrintedLine]) -> Iterator[tuple[int, int, list[Run]]]:
    """Where each header starts and ends, and its headings."""

    def is_header(line: PrintedLine) -> bool:
        named = sum(heading_share(run.text) >= 0.5 for run in line.runs)
        return named > max(1, 0.4 * len(line.runs)) and not re.search(r"\d{3}|\d[:/-]\d", line.text)

    def goes_with(line: PrintedLine, header: PrintedLine, gap: float) -> bool:
        is_title = len(line.runs) == 1 and _TITLE.search(line.text)
        if gap > 0.6 or is_title or re.search(r"\d{3}|\d[:/-]\d", line.text):
            return False
        is_alike = {run.style for run in line.runs} <= {run.style for run in header.runs}
        is_bracketed = all(re.search(r"^\(|\)$", run.text) for run in line.runs)
        return is_bracketed or (is_alike and (header.runs[0].style[0] or heading_share(line.text) >= 0.5))

    end = 0
    for number, line in enumerate(lines):
        if number < end or not is_header(line):
            continue
        earliest, start, end = end, number, number + 1
        while start > earliest and goes_with(lines[start - 1], line, lines[start - 1].gap_to(lines[start])):
            start -= 1
        while end < len(lines) and goes_with(lines[end], line, lines[end - 1].gap_to(lines[end])):
            end += 1
        headings = _headings(lines[start:end])
        if len(headings) >= _FEWEST_COLUMNS and re.search(
            r"(?i)date|time|occ|report|locat|dispos|address", " ".join(run.text for run in headings)
        ):
            yield start, end, headings


def _headings(lines: Sequence[PrintedLine]) -> list[Run]:
    """Runs that stand above each other are one heading. One that spans several is the start of each."""
    headings: list[Run] = []
    for line in reversed(lines):
        lower, headings = headings, []
        for run in line.runs:
            under = [one for one in lower if one.left < run.right and run.left < one.right]
            lower = [one for one in lower if one not in under]
            if len(under) == 1:
                under = [under[0]._replace(left=min(run.left, under[0].left), right=max(run.right, under[0].right))]
            headings += [one._replace(text=unwrap([run.text, one.text])) for one in under] or [run]
        headings = sorted([*headings, *lower], key=lambda run: run.left)
    return [run._replace(text=run.text.rstrip(": ")) for run in headings]


def _is_tiered(header: Sequence[PrintedLine], headings: Sequence[Run]) -> bool:
    """Whether the header's lines name different things, such as "Offence" under "Case", and are not only wrapped."""
    mixed = sum(sum(bool(subject.search(run.text.lower())) for subject in _SUBJECTS) > 1 for run in headings)
    return mixed > 1 and len(header) > 1 and all(len(line.runs) > 1 for line in header)


def _tiered_rows(header: Sequence[PrintedLine], body: Sequence[PrintedLine]) -> list[dict[str, str]]:
    """Each record has a line for each line of the header, and more where a cell wraps."""

    def heading_of(run: Run, tier: int) -> Run:
        return min(header[tier].runs, key=lambda one: (one.left > run.left + 3 * SAME_PLACE, abs(one.left - run.left)))

    def misfit(line: PrintedLine, tier: int) -> int:
        count = 0
        for run in line.runs:
            heading = heading_of(run, tier)
            wants_figures = any(subject.search(heading.text.lower()) for subject in _SUBJECTS[:2])
            has_figures = bool(DATE.search(run.text) or re.match(r"\S*\d\S*( ?[AaPp][Mm])?$", run.text))
            count += (abs(heading.left - run.left) > 3 * SAME_PLACE) + (wants_figures != has_figures)
        return count

    rows: list[dict[str, list[str]]] = []
    tier = len(header) - 1
    for line in body:
        following = (tier + 1) % len(header)
        is_full = len(line.runs) > len(header[following].runs) / 2
        goes_on = misfit(line, following) < misfit(line, tier) + is_full and (is_full or following > 0)
        tier = following if goes_on else tier
        if not rows or (goes_on and not tier):
            rows.append(defaultdict(list))
        for run in line.runs:
            is_wrap = not misfit(line, tier) and len(run.text.split()) <= LONGEST_WRAP
            rows[-1][heading_of(run, tier).text.rstrip(":") if goes_on or is_wrap else NOTES].append(run.text)
    return [{name: unwrap(texts) for name, texts in row.items()} for row in rows]


def _edge(heading: Run, following: Run, header: Sequence[PrintedLine], body: Sequence[PrintedLine]) -> float:
    """Where one column ends and the next begins: at a rule, or else where the fewest runs would be cut."""
    low, high = min(heading.right, following.left) - 1, following.left + 1
    height = (heading.top + heading.bottom) / 2
    if rules := [x for x, top, bottom in header[0].page.down if low < x < high and top < height < bottom]:
        return min(rules) - 1
    lefts, rights = np.array([(run.left, run.right) for line in body for run in line.runs]).reshape(-1, 2).T
    between = (lefts > low) & (lefts < high - SAME_PLACE)
    if np.sum(np.abs(lefts - following.left) < SAME_PLACE) > between.sum():
        return following.left - SAME_PLACE
    places = np.arange(low, high)
    cut = np.searchsorted(np.sort(lefts), places) - np.searchsorted(np.sort(rights), places)
    return float(places[cut.argmin()])


def _place(line: PrintedLine, edges: Sequence[float]) -> _Placed:
    cells = defaultdict(list)
    for run in line.runs:
        cells[bisect_right(edges, run.left)].append(run)
    spills = len(cells) == 1 and bisect_right(edges, line.runs[-1].right - 2 * SAME_PLACE) > min(cells)
    return _Placed(line, dict(cells), spills)


def _rows(placed: list[_Placed], names: Sequence[str]) -> list[list[_Placed]]:
    key_column = _mark_keys(placed, names)
    if not any(one.has_key for one in placed):
        return [[one] for one in placed]
    bands = [list(band) for own in _by_page(placed) for band in _bands(own)]
    keyed = sum(any(one.has_key for one in band) for band in bands)
    # A table with one row on a page, or with a rule under its header only, is as good as ruled or needs no rules.
    if keyed > max(len(_by_page(placed)), 0.7 * sum(one.has_key for one in placed)):
        return _ruled_rows(bands, key_column)
    return _unruled_rows(placed, key_column)


def _by_page(placed: Sequence[_Placed]) -> list[list[_Placed]]:
    return [list(own) for _, own in groupby(placed, key=lambda one: one.line.page)]


def _mark_keys(placed: Sequence[_Placed], names: Sequence[str]) -> int:
    """Mark the lines that have a key, and return the column that it is in."""

    def dated(column: int) -> set[int]:
        """The lines on which a cell's first date stands, as against the end of its range."""
        filled = [
            (number, one.text(column)) for number, one in enumerate(placed) if column in one.cells and not one.is_aside
        ]
        return {
            number
            for (_, before), (number, text) in pairwise([(0, ""), *filled])
            if DATE.search(text[:30]) and not _IS_AN_END.match(text) and not _GOES_ON.search(before)
        }

    dates = {column: dated(column) for column in range(len(names))}
    most = max(map(len, dates.values()))
    usual = [column for column, found in dates.items() if len(found) > 0.4 * most]
    if not usual:
        return 0
    key = min(usual, key=lambda column: not re.search(r"(?i)report|rpt|receiv", names[column]))
    case = next((column for column, name in enumerate(names) if _CASE_HEADING.search(name)), None)
    for number, one in enumerate(placed):
        one.has_key = number in dates[key]
        # A row may lack that date. It is then known by its number, unless a wrapped date stands just above or below.
        if case is not None and key not in one.cells and _CASE_NUMBER.match(one.text(case)):
            beside = placed[max(0, number - 1) : number + 2]
            is_alone = all(case in other.cells for other in beside if key in other.cells)
            one.has_key = is_alone and any(number in dates[column] for column in usual)
    return key


def _bands(page: Sequence[_Placed]) -> Iterator[Iterator[_Placed]]:
    """A page's lines, grouped between the rules or shaded stripes that cross most of the table."""
    left, right = min(one.line.runs[0].left for one in page), max(one.line.runs[-1].right for one in page)
    rules = _rules_across(page[0].line.page, left, right)
    for _, band in groupby(page, key=lambda one: bisect_right(rules, (one.line.top + one.line.bottom) / 2)):
        yield band


def _rules_across(page: PrintedPage, left: float, right: float) -> list[float]:
    places = np.linspace(left, right, 50)
    covered: dict[int, np.ndarray] = defaultdict(lambda: np.zeros(len(places), bool))
    for height, start, end in page.across:
        for near in round(height - 0.5), round(height + 0.5):  # each cell may draw its own piece, a little off
            covered[near] |= (places >= start) & (places <= end)
    return sorted(height for height, flags in covered.items() if flags.mean() > 0.8)


def _ruled_rows(bands: list[list[_Placed]], key_column: int) -> list[list[_Placed]]:
    def is_part(band: list[_Placed]) -> bool:
        return not any(one.has_key for one in band)

    rows: list[list[_Placed]] = []
    waiting: list[_Placed] = []
    style = _usual_style([one for band in bands for one in band])
    last_row = max(number for number, band in enumerate(bands) if not is_part(band))
    for number, band in enumerate(bands):
        page = band[0].line.page
        is_first = number > 0 and bands[number - 1][0].line.page is not page
        is_last = number + 1 < len(bands) and bands[number + 1][0].line.page is not page
        is_note = band[0].is_aside
        # A case's further offences may each have a row with nothing else in it.
        is_sparse = len({column for one in band for column in one.cells}) < _FEWEST_COLUMNS and number < last_row
        is_note = (is_note or is_sparse) and not _is_a_heading(band[0], style)
        if sum(one.has_key for one in band) > 1 and _has_several_rows(band):
            rows += _unruled_rows([*waiting, *band], key_column)
        elif is_part(band) and rows and not waiting and (is_first or is_note):
            rows[-1] += band
        elif is_part(band) and is_last and band[0].line is not band[-1].line and not is_part(bands[number + 1]):
            waiting = band  # the top of a row whose date is on the next page
            continue
        else:
            rows.append([*waiting, *band])
        waiting = []
    return rows


def _has_several_rows(band: Sequence[_Placed]) -> bool:
    """Two dates in a cell are one row's, but two lines that are both full are two rows that lack a rule."""
    widest = max(len(one.cells) for one in band)
    return sum(one.has_key and len(one.cells) >= max(widest - 1, _FEWEST_COLUMNS + 1) for one in band) > 1


def _unruled_rows(placed: list[_Placed], key_column: int) -> list[list[_Placed]]:
    """Each row has one key. Its other lines lie below the key, above it or on both sides, as the cells are aligned."""
    style = _usual_style(placed)
    strays = {id(one) for one in placed if _is_a_heading(one, style)}
    strays |= {id(one) for page in _by_page(placed) if not any(one.has_key for one in page) for one in page}
    lines = [one for one in placed if id(one) not in strays]
    keys = [number for number, one in enumerate(lines) if one.has_key]
    if not keys:
        return [[one] for one in placed]
    gaps = [0.0, *(above.line.gap_to(below.line) for above, below in pairwise(lines))]
    # A new row may start anywhere after the last line of the key's own cell, up to the next key.
    choices = [
        range(max(at for at in range(key, following) if at == key or key_column in lines[at].cells) + 1, following + 1)
        for key, following in pairwise(keys)
    ]
    aligned = _alignment(lines, choices, gaps, has_lines_above=keys[0] > 0 and gaps[keys[0]] < 1)
    starts = [0]
    for key, choice in zip(keys, choices, strict=False):
        widest = _widest_gap(choice, gaps)
        if aligned == "top":
            starts.append(choice[-1])
        elif widest and (aligned == "middle" or gaps[widest] > _FAR):
            starts.append(widest)
        elif aligned == "bottom":
            starts.append(choice[0])
        else:  # the row reaches as far below the key's cell as above it
            reach = lines[choice[0] - 1].line.bottom + lines[key].line.top - lines[starts[-1]].line.top
            starts.append(min(choice, key=lambda at: abs(lines[at - 1].line.bottom - reach)))
    starts += keys[:1] if aligned == "top" else []
    blank_line = max(0.75, 2 * float(np.median(gaps)))
    starts += [at for at, gap in enumerate(gaps) if min(blank_line, _FAR) < gap < float("inf")]
    rows = [lines[start:end] for start, end in pairwise([*sorted(set(starts)), len(lines)])]
    return rows + [[one] for one in placed if id(one) in strays]


def _widest_gap(choice: range, gaps: Sequence[float]) -> int | None:
    """The line that has clearly more room above it than the others have."""
    *others, widest = sorted(choice, key=gaps.__getitem__)
    return widest if others and gaps[widest] - gaps[others[-1]] > 0.08 else None


def _usual_style(placed: Sequence[_Placed]) -> tuple[bool, int]:
    return Counter(run.style for one in placed for run in one.line.runs).most_common(1)[0][0]


def _is_a_heading(one: _Placed, style: tuple[bool, int]) -> bool:
    """Such as the name of a month above its rows."""
    run, *others = one.line.runs
    is_odd = run.style != style and (run.style[1] > style[1] or run.style[0]) and not _label_of(run)
    return not others and bool(is_odd or _MONTH_HEADING.fullmatch(run.text))


def _alignment(
    lines: Sequence[_Placed], choices: Sequence[range], gaps: Sequence[float], *, has_lines_above: bool
) -> str:
    """Whether cells stand at the "top", "middle" or "bottom" of their rows."""
    if np.mean(np.array(gaps) < -0.25) > 0.05:  # cells of one line stand half way between those of two
        return "middle"
    votes = Counter[str]()
    for choice in choices:
        if (widest := _widest_gap(choice, gaps)) and gaps[widest] < float("inf"):
            votes["top" if widest == choice[-1] else "bottom" if widest == choice[0] else "middle"] += 1
    if votes.total() > 0.5 * sum(len(choice) > 1 for choice in choices):
        way, count = votes.most_common(1)[0]
        return way if count > 0.8 * votes.total() else "middle"
    # With no more room between rows than between lines, a wrap shows itself by the line that it filled.
    widths = Counter[int]()
    for one in lines:
        for column, runs in one.cells.items():
            widths[column] = max(widths[column], round(runs[-1].right - runs[0].left))

    def misfits(at: int) -> int:
        """How many cells of a line cannot be the continuation of the line above, or else be continued by it."""
        count = 0
        for column in lines[at - 1].cells.keys() & lines[at].cells.keys():
            above, run = lines[at - 1].cells[column], lines[at].cells[column][0]
            word = (run.right - run.left) * len(run.text.split()[0]) / len(run.text)
            count += above[-1].right - above[0].left + word < 0.8 * widths[column]
        return count

    if_top = sum(
        misfits(choice[0]) + (not lines[choice[0]].cells.keys() <= lines[choice[0] - 1].cells.keys())
        for choice in choices
        if len(choice) > 1
    )
    if_bottom = sum(
        misfits(choice[-1]) + (not lines[choice[-1] - 1].cells.keys() <= lines[choice[-1]].cells.keys())
        for choice in choices
        if len(choice) > 1
    )
    return "bottom" if if_bottom < if_top + has_lines_above else "top"


def _as_row(lines: Sequence[_Placed], names: Sequence[str]) -> dict[str, str]:
    cells: dict[str, list[str]] = {name: [] for name in names}
    aside = ""
    for number, one in enumerate(lines):
        if number and not one.has_key and (one.is_aside or aside):
            # Only a label keeps a line out of the notes, since what follows a place may be a narrative.
            aside = NOTES
            for run in one.line.runs:
                aside = (label := _label_of(run)) or aside
                cells.setdefault(aside, []).append(run.text.partition(":")[2] if label else run.text)
        else:
            for column in one.cells:
                cells[names[column]].append(one.text(column))
    return {name: unwrap(texts).strip() for name, texts in cells.items()}
