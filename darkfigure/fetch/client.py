"""HTTP requests that are tried again when a server is busy, and that fail in plain words."""

from collections.abc import Callable, Mapping
from io import BytesIO
from typing import IO, Any

import httpx
import msgspec
import tenacity

from darkfigure.errors import InputError
from darkfigure.limits import MAX_FILE_BYTES

# Called with the rows or bytes so far, and their total if it is known.
Progress = Callable[[int, int | None], None]

USER_AGENT = "darkfigure/0.1"
ATTEMPTS = 5
FIRST_WAIT_SECONDS = 1.0
_LONGEST_WAIT_SECONDS = 120.0
_MAX_PAGE_BYTES = 256 * 2**20
_TRANSIENT = frozenset({408, 429, 500, 502, 503, 504})


class Refused(InputError):
    """The server understood and said no, so asking again would not help."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


class _Busy(Exception):
    def __init__(self, reason: str, retry_after: str = "") -> None:
        super().__init__(reason)
        self.retry_after = retry_after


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
            if isinstance(code, int) and code in _TRANSIENT:
                raise _Busy(message)
            raise Refused(f"{url.host} refused the request: {message}. Check the link and the condition.", 400)
        return reply

    return _with_retries(url, attempt)


def download(client: httpx.Client, url: httpx.URL, file: IO[bytes], progress: Progress) -> None:
    _with_retries(url, lambda: _receive(client, url, file, MAX_FILE_BYTES, progress))


def _with_retries(url: httpx.URL, attempt: Callable[[], Any]) -> Any:
    retrying = tenacity.Retrying(
        retry=tenacity.retry_if_exception_type((_Busy, httpx.RequestError)),
        wait=_wait_seconds,
        stop=lambda state: state.attempt_number == ATTEMPTS or state.upcoming_sleep > _LONGEST_WAIT_SECONDS,
        reraise=True,
    )
    try:
        return retrying(attempt)
    except (_Busy, httpx.RequestError) as error:
        raise InputError(
            f"{url.host} is not answering properly ({str(error) or type(error).__name__}). "
            "Nothing was saved. Check the link and your connection, or try again later."
        ) from error


def _wait_seconds(state: tenacity.RetryCallState) -> float:
    error = state.outcome and state.outcome.exception()
    if isinstance(error, _Busy) and error.retry_after.isdecimal():
        return float(error.retry_after)
    return tenacity.wait_exponential(FIRST_WAIT_SECONDS)(state)


def _receive(client: httpx.Client, url: httpx.URL, file: IO[bytes], limit: int, progress: Progress) -> None:
    file.seek(0)
    file.truncate()
    with client.stream("GET", url) as response:
        status = f"{response.status_code} {response.reason_phrase}"
        if response.status_code in _TRANSIENT:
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
