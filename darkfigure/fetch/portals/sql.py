"""The rows of a query on a portal that answers in PostgreSQL's SQL, as Carto and some CKAN sites do."""

from collections.abc import Callable, Iterator

from darkfigure.fetch.portals.portal import PAGE_ROWS, Row


class Query:
    """`run` gives a statement's rows, and `key` is the column by which the portal numbers them."""

    def __init__(self, run: Callable[[str], list[Row]], query: str, *, where: str, name: str, key: str) -> None:
        self._run, self.name, self._key = run, name, key
        # The line break ends a comment.
        self._rows = f"FROM ({query.strip().rstrip(';')}\n) AS asked WHERE ({where or '1 = 1'})"

    def count(self) -> int:
        return int(self._run(f"SELECT count(*) AS total {self._rows}")[0]["total"])

    def pages(self) -> Iterator[list[Row]]:
        columns = next(iter(self._run(f"SELECT * {self._rows} LIMIT 1")), {})
        # Without the key, only an order by every column keeps the pages from overlapping.
        order = self._key if self._key in columns else ", ".join(str(at + 1) for at in range(len(columns)))
        after, offset = "", 0
        while columns and (
            rows := self._run(f"SELECT * {self._rows}{after} ORDER BY {order} LIMIT {PAGE_ROWS} OFFSET {offset}")
        ):
            if order == self._key:
                after = f" AND {order} > {int(rows[-1][order])}"
            else:
                offset += len(rows)
            yield rows
