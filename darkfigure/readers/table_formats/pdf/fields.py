"""A log that repeats its labels for each record: "Case #: 24-0101   Location: Quill Hall"."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median

from darkfigure.readers.table_formats.pdf.printed import (
    DATE,
    SAME_PLACE,
    PrintedLine,
    Run,
    heading_share,
    part_of,
    unwrap,
)

# Text that belongs to no label may name people, so it must never run into the offence or the place.
NOTES = "Notes"
_LABEL = re.compile(r"(?<!\S)((?:[A-Za-z#(&/][A-Za-z#./()'&-]* ){0,5}[A-Za-z#(][A-Za-z#./()'&-]*) ?:(?!//)")
_NEEDS_A_SUBJECT = re.compile(r"(?i)time|to|through|thru|and|at")
_COMMON, _IN_MOST = 0.2, 0.7
_FEWEST_LABELS, _MOST_TITLES = 3, 3
LONGEST_WRAP = 8  # words; a longer line with no label is taken for a narrative


@dataclass
class _Field:
    name: str
    left: float
    line: PrintedLine  # the last that it reaches
    cells: list[list[Run]] = field(default_factory=list)  # side by side, each with its wrapped lines

    def ends_well_before(self, run: Run) -> bool:
        return bool(self.cells) and run.left - self.cells[-1][-1].right > 10 * SAME_PLACE and run.text[0].isalpha()

    def cell_above(self, run: Run) -> list[Run] | None:
        return next((cell for cell in self.cells if abs(cell[0].left - run.left) < SAME_PLACE), None)


@dataclass
class _Labelled:
    """A line as its labels and its other runs, from left to right."""

    line: PrintedLine
    pieces: list[tuple[str, Run]]  # the name is empty for a run that is no label

    @property
    def names(self) -> list[str]:
        return [name for name, _ in self.pieces if name]


def read_fields(printed: Sequence[PrintedLine]) -> list[dict[str, str]]:
    lines = _label_lines([line for line in printed if not line.in_margin])
    counts = Counter(name for line in lines for name in line.names if name != NOTES)
    if len(counts) < _FEWEST_LABELS:
        return []
    usual = median(counts.values())
    opening = next(name for name, count in counts.items() if count >= _IN_MOST * usual)
    starts = [number for number, line in enumerate(lines) if opening in line.names]
    titled = _title_lines(lines, starts)
    starts = [start - len(titles) for start, titles in zip(starts, titled, strict=True)]
    right_margin = max(run.right for one in lines for run in one.line.runs)
    records = []
    for titles, (start, end) in zip(titled, pairwise([*starts, len(lines)]), strict=True):
        own = [_Field(f"Title {number}", 0, line, [line.runs]) for number, line in enumerate(titles, start=1)]
        for fields in _apart(_fields(lines[start + len(titles) : end], right_margin)):
            records.append([*own, *fields])
    return _as_rows(records)


def _label_lines(lines: Sequence[PrintedLine]) -> list[_Labelled]:
    runs = [run for line in lines for run in line.runs]
    endings = Counter(ending for run in runs for found in _LABEL.finditer(run.text) for ending in _endings(found[1]))
    opening = Counter(found[1] for run in runs if (found := _LABEL.match(run.text)))
    # Some programs print no colons. A label is then known by its words, and by standing in the same place each time.
    bare = Counter((run.text, round(run.left)) for run in runs if heading_share(run.text) == 1)
    most = median(sorted([*endings.values(), *bare.values()], reverse=True)[:_FEWEST_LABELS] or [0])

    def pieces(run: Run) -> Iterator[tuple[str, Run]]:
        if bare[run.text, round(run.left)] > max(1, _COMMON * most) and ":" not in run.text:
            yield run.text, run
            return
        at = 0
        for found in _LABEL.finditer(run.text):
            name = found[1] if opening[found[1]] > _IN_MOST * endings[found[1]] else _label_in(found[1], endings, most)
            is_common = endings[name] >= _COMMON * most and (
                not found.start() or endings[name] > 1 or heading_share(name) == 1
            )
            if is_common or not found.start():
                start = found.end(1) - len(name)
                yield from _value(run, at, start)
                yield name if is_common else NOTES, part_of(run, start, found.end())
                at = found.end() if is_common else start
        yield from _value(run, at, len(run.text))

    return [_Labelled(line, _with_subjects([piece for run in line.runs for piece in pieces(run)])) for line in lines]


def _endings(words: str) -> list[str]:
    """The last word, the last two, and so on."""
    split = words.split()
    return [" ".join(split[start:]) for start in reversed(range(len(split)))]


def _label_in(words: str, endings: Counter[str], most: float) -> str:
    """Where only a space parts a value from the next label, as in "Quill Hall Case Number:"."""
    name, *longer = _endings(words)
    for ending in longer:
        first = ending.split()[0]
        is_usual = endings[ending] > _IN_MOST * min(endings[name], most)
        if name not in ("#", "No.", "No") and not (is_usual and heading_share(first)):
            break
        name = ending
    return name


def _value(run: Run, start: int, end: int) -> Iterator[tuple[str, Run]]:
    if text := run.text[start:end].strip():
        start = run.text.index(text, start)
        yield "", part_of(run, start, start + len(text))


def _with_subjects(pieces: list[tuple[str, Run]]) -> list[tuple[str, Run]]:
    """In "Reported: 1/2/24 Time: 10:00", the second label is "Reported Time"."""
    subject, named = "", []
    for name, run in pieces:
        if subject and _NEEDS_A_SUBJECT.fullmatch(name):
            name = f"{subject} {name if name.lower() in ('time', 'at') else 'To'}"
        if name and not (subject and name.startswith(subject) and name.lower().endswith(" time")):
            subject = name if re.search(r"(?i)date|occ|report|from|between", name) else ""
        named.append((name, run))
    return named


def _title_lines(lines: Sequence[_Labelled], starts: Sequence[int]) -> list[list[PrintedLine]]:
    """The lines with no label that head each record, such as its offence and its place, if most records have them."""
    loose, set_apart = [], []
    for start in starts:
        first = start
        while first and not lines[first - 1].names and start - first <= _MOST_TITLES:
            first -= 1
        loose.append([line.line for line in lines[first:start]])
        gaps = [above.line.gap_to(below.line) for above, below in pairwise(lines[max(0, first - 1) : start + 1])]
        set_apart.append(gaps[::-1].index(max(gaps)) if first and gaps else 0)
    count, times = Counter(set_apart[1:] or [0]).most_common(1)[0]
    return [own[-count:] if count and times >= _IN_MOST * (len(starts) - 1) else [] for own in loose]


def _fields(lines: Sequence[_Labelled], right_margin: float) -> list[_Field]:
    fields: list[_Field] = []
    for labelled in lines:
        line, own = labelled.line, None
        # What lies far below is a footnote. A field may go on at the top of the next page.
        above = [
            one for one in fields if not 2.5 < one.line.gap_to(line) < float("inf") and one.line is fields[-1].line
        ]
        for name, run in labelled.pieces:
            wraps = ((one, one.cell_above(run)) for one in above)
            wrapped, cell = next(((one, cell) for one, cell in wraps if cell), (None, None))
            empty = [one for one in above if one.left < run.right and (not one.cells or one.line is line)]
            if name:
                fields.append(own := _Field(name, run.left, line))
            elif any(one.cells for one in above) and not (own or cell) and _flows_on(above[-1].line, run, right_margin):
                above[-1].cells = [[*(piece for cell in above[-1].cells for piece in cell), run]]
            elif own and not (wrapped and cell is wrapped.cells[0] and own.ends_well_before(run)):
                own.cells.append([run])
            elif wrapped and cell:
                cell.append(run)
                wrapped.line = line
            elif empty and not own:  # the value stands under its label
                under = min(empty, key=lambda one: (one.left > run.left + SAME_PLACE, abs(one.left - run.left)))
                under.cells.append([run])
                under.line = line
            else:
                fields.append(own := _Field(NOTES, run.left, line, [[run]]))
        for one in above if not labelled.names else ():
            one.line = line
    return fields


def _flows_on(above: PrintedLine, run: Run, right_margin: float) -> bool:
    """Whether the run is the short rest of a paragraph, whose next word had no room on the line above."""
    words = run.text.split()
    first = part_of(run, 0, len(words[0]) + 2)
    is_full = above.runs[-1].right + first.right - first.left > right_margin - 4 * SAME_PLACE
    return is_full and len(words) <= LONGEST_WRAP and abs(run.left - above.runs[0].left) < SAME_PLACE


def _apart(fields: list[_Field]) -> Iterator[list[_Field]]:
    """Two records, where the second lacks the usual first label."""
    seen: set[str] = set()
    start = 0
    for number, one in enumerate(fields):
        repeated = seen & {later.name for later in fields[number : number + _FEWEST_LABELS + 1]}
        if one.name in seen and len(repeated) >= _FEWEST_LABELS:
            yield fields[start:number]
            start, seen = number, set()
        seen |= {one.name} - {NOTES}
    yield fields[start:]


def _as_rows(records: list[list[_Field]]) -> list[dict[str, str]]:
    def has_detail(one: _Field) -> bool:
        """Such as "THEFT    Theft of a bicycle", but not a day and its time."""
        texts = [cell[0].text for cell in one.cells]
        is_apart = len(texts) == 2 and one.cells[1][0].left - one.cells[0][0].right > 4 * SAME_PLACE
        return is_apart and not any(text[0].isdigit() or DATE.search(text) for text in texts)

    detailed = Counter(one.name for fields in records for one in fields if has_detail(one))
    rows = []
    for fields in records:
        row: dict[str, str] = {}
        for one in fields:
            texts = [unwrap(run.text for run in cell) for cell in one.cells]
            cells = {one.name: " ".join(texts)}
            if detailed[one.name] > _IN_MOST * len(records) and not re.search(r"(?i)locat|address", one.name):
                cells = {one.name: " ".join(texts[:1]), f"{one.name} detail": " ".join(texts[1:])}
            for name, text in cells.items():
                row[name] = f"{row.get(name, '')}\n{text}".strip()
        rows.append(row)
    return rows
