"""HTTP with patience for throttling and plain words for failure."""

import time
from collections.abc import Callable, Mapping
from io import BytesIO
from typing import IO, Any

import httpx
import msgspec

from darkfigure.errors import InputError
from darkfigure.readers.limits import MAX_FILE_BYTES

# Called with the rows or bytes so far, and their total if it is known.
Progress = Callable[[int, int | None], None]

USER_AGENT = "darkfigure/0.1"
ATTEMPTS = 5
FIRST_WAIT_SECONDS = 1.0
_LONGEST_WAIT_SECONDS = 120.0
_MAX_PAGE_BYTES = 256 * 2**20
_PASSING = frozenset({408, 429, 500, 502, 503, 504})


class Refused(InputError):
    """The server understood and said no, so asking again would not help."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


class _Busy(Exception):
    def __init__(self, reason: str, wait: str = "") -> None:
        super().__init__(reason)
        self.seconds = float(wait) if wait.isdecimal() else None


def no_progress(done: int, total: int | None) -> None:
    """For callers that show none."""


def web_address(link: str) -> httpx.URL:
    link = link.strip()
    try:
        url = httpx.URL(link if "://" in link else f"https://{link}")
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host:
        raise InputError(f"{link} is not a web address. Paste the whole link, starting with https://.")
    return url


def open_client(headers: Mapping[str, str] | None = None) -> httpx.Client:
    return httpx.Client(
        headers={"User-Agent": USER_AGENT, **(headers or {})},
        timeout=httpx.Timeout(180, connect=20),
        follow_redirects=True,
    )


def get_json(client: httpx.Client, url: httpx.URL, parameters: Mapping[str, Any]) -> Any:
    def attempt() -> Any:
        body = BytesIO()
        _receive(client, url.copy_merge_params(parameters), body, _MAX_PAGE_BYTES, no_progress)
        try:
            reply = msgspec.json.decode(body.getvalue())
        except (msgspec.DecodeError, RecursionError):
            raise _Busy("its answer was not data") from None
        # ArcGIS reports failure inside a successful reply.
        if isinstance(reply, dict) and (error := reply.get("error")):
            detail = error if isinstance(error, dict) else reply
            code, message = detail.get("code"), str(detail.get("message"))[:200]
            if isinstance(code, int) and code in _PASSING:
                raise _Busy(message)
            raise Refused(f"{url.host} refused the request: {message}. Check the link and the condition.", 400)
        return reply

    return _patiently(url, attempt)


def download(client: httpx.Client, url: httpx.URL, file: IO[bytes], progress: Progress) -> None:
    _patiently(url, lambda: _receive(client, url, file, MAX_FILE_BYTES, progress))


def _patiently(url: httpx.URL, attempt: Callable[[], Any]) -> Any:
    number = 0
    while True:
        number += 1
        try:
            return attempt()
        except (_Busy, httpx.RequestError) as error:
            asked = error.seconds if isinstance(error, _Busy) else None
            wait = FIRST_WAIT_SECONDS * 2 ** (number - 1) if asked is None else asked
            if number == ATTEMPTS or wait > _LONGEST_WAIT_SECONDS:
                raise InputError(
                    f"{url.host} is not answering properly ({str(error) or type(error).__name__}). "
                    "Nothing was saved. Check the link and your connection, or try again later."
                ) from error
            time.sleep(wait)


def _receive(client: httpx.Client, url: httpx.URL, file: IO[bytes], limit: int, progress: Progress) -> None:
    file.seek(0)
    file.truncate()
    with client.stream("GET", url) as response:
        status = f"{response.status_code} {response.reason_phrase}"
        if response.status_code in _PASSING:
            raise _Busy(status, response.headers.get("Retry-After", ""))
        if not response.is_success:
            advice = {400: "Check the condition.", 404: "Check the link."}.get(response.status_code, "Is it public?")
            raise Refused(f"{url.host} answered {status}. {advice}", response.status_code)
        length = response.headers.get("Content-Length", "")
        total = int(length) if length.isdecimal() else None
        for chunk in response.iter_bytes():
            file.write(chunk)
            if max(file.tell(), total or 0) > limit:
                raise InputError(f"{url.host} is sending more than the limit of {limit >> 20:,} MB. Nothing was saved.")
            progress(response.num_bytes_downloaded, total)
