"""An address as text that a table can hold, so that it is parsed only once."""

from collections.abc import Iterable

import msgspec

from geo.address import Address


def stored_form(address: Address | None) -> str:
    return msgspec.json.encode(address).decode()


def from_stored_forms(forms: Iterable[str]) -> list[Address | None]:
    return msgspec.json.decode(f"[{','.join(forms)}]", type=list[Address | None])
