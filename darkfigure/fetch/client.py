"""HTTP requests that are tried again when a server is busy, and that fail with the server's own reason."""

import html
import re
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
# Called with a sentence for each step, and last with what was saved.
Say = Callable[[str], None]

USER_AGENT = "darkfigure/0.1"
ATTEMPTS = 5
FIRST_WAIT_SECONDS = 1.0
_ATTEMPTS_WHILE_PREPARING = 15
_LONGEST_WAIT_SECONDS = 120.0
_MAX_PAGE_BYTES = 256 * 2**20
_PREPARING = 202  # Socrata and ArcGIS Hub mean "ask again" by it
_TRANSIENT = frozenset({_PREPARING, 408, 429, 500, 502, 503, 504})
_ADVICE = {
    **dict.fromkeys((401, 403, 498, 499), "Only public tables can be fetched."),
    **dict.fromkeys((404, 410), "Check the link."),
}


class Refused(InputError):
    """The server understood and said no, so asking again would not help."""

    def __init__(self, host: str, status: int, reason: str) -> None:
        advice = _ADVICE.get(status, "Check the link and the condition.")
        super().__init__(f"{host} refused the request ({reason}). {advice}")
        self.status, self.reason = status, reason


class _Busy(Exception):
    def __init__(self, reason: str, status: int = 0, retry_after: str = "") -> None:
        super().__init__(reason)
        self.status, self.retry_after = status, retry_after


def silent(*_: object) -> None:
    """For callers that show no progress."""


def web_address(link: str) -> httpx.URL:
    link = link.strip()
    try:
        url = httpx.URL(link if "://" in link else f"https://{link}")
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host:
        raise InputError(f"{link} is not a web address. Paste the whole link, starting with https://.")
    return url


def open_client() -> httpx.Client:
    return httpx.Client(
        headers={"User-Agent": USER_AGENT}, timeout=httpx.Timeout(180, connect=20), follow_redirects=True
    )


def get_json(client: httpx.Client, url: httpx.URL, parameters: Mapping[str, Any], *, may_lack: bool = False) -> Any:
    """With `may_lack`, None if the site has no such address: it answers "not found", or with one of its pages."""

    def attempt() -> Any:
        body = BytesIO()
        _receive(client, url.copy_merge_params(parameters), body, _MAX_PAGE_BYTES, silent)
        try:
            reply = msgspec.json.decode(body.getvalue())
        except (msgspec.DecodeError, RecursionError, UnicodeDecodeError):
            if may_lack:
                return None
            raise _Busy(f"its answer was not data: {_reason(body.getvalue())}".rstrip(": ")) from None
        # ArcGIS reports failure inside a successful reply, and so does Carto once it has begun to send rows.
        if isinstance(reply, dict) and (error := reply.get("error")):
            code = error.get("code") if isinstance(error, dict) else None
            raise _failure(url, code if isinstance(code, int) else 400, _explanation(reply))
        return reply

    try:
        return _with_retries(url, attempt)
    except Refused as refusal:
        if may_lack and refusal.status == 404:
            return None
        raise


def download(client: httpx.Client, url: httpx.URL, file: IO[bytes], progress: Progress) -> httpx.Response:
    """The response is closed, and gives the headers and the address that it came from."""
    return _with_retries(url, lambda: _receive(client, url, file, MAX_FILE_BYTES, progress))


def _with_retries(url: httpx.URL, attempt: Callable[[], Any]) -> Any:
    retrying = tenacity.Retrying(
        retry=tenacity.retry_if_exception_type((_Busy, httpx.RequestError)),
        wait=_wait_seconds,
        stop=_has_tried_enough,
        reraise=True,
    )
    try:
        return retrying(attempt)
    except (_Busy, httpx.RequestError) as error:
        raise InputError(
            f"{url.host} is not answering properly ({str(error) or type(error).__name__}). "
            "Nothing was saved. Check the link and your connection, or try again later."
        ) from error


def _has_tried_enough(state: tenacity.RetryCallState) -> bool:
    error = state.outcome and state.outcome.exception()
    most = _ATTEMPTS_WHILE_PREPARING if isinstance(error, _Busy) and error.status == _PREPARING else ATTEMPTS
    return state.attempt_number >= most or state.upcoming_sleep > _LONGEST_WAIT_SECONDS


def _wait_seconds(state: tenacity.RetryCallState) -> float:
    error = state.outcome and state.outcome.exception()
    if isinstance(error, _Busy) and error.retry_after.isdecimal():
        return float(error.retry_after)
    return tenacity.wait_exponential(FIRST_WAIT_SECONDS, max=30)(state)


def _receive(client: httpx.Client, url: httpx.URL, file: IO[bytes], limit: int, progress: Progress) -> httpx.Response:
    file.seek(0)
    file.truncate()
    with client.stream("GET", url) as response:
        if response.status_code != 200:
            words = f"{response.status_code} {response.reason_phrase}", _reason(next(response.iter_bytes(2**16), b""))
            reason = ": ".join(dict.fromkeys(filter(None, words)))
            raise _failure(url, response.status_code, reason, response.headers.get("Retry-After", ""))
        length = response.headers.get("Content-Length", "")
        total = int(length) if length.isdecimal() else None
        for chunk in response.iter_bytes():
            file.write(chunk)
            if max(file.tell(), total or 0) > limit:
                raise InputError(f"{url.host} is sending more than the limit of {limit >> 20:,} MB. Nothing was saved.")
            progress(response.num_bytes_downloaded, total)
    return response


def _failure(url: httpx.URL, status: int, reason: str, retry_after: str = "") -> Exception:
    return _Busy(reason, status, retry_after) if status in _TRANSIENT else Refused(url.host, status, reason)


def _reason(body: bytes) -> str:
    """What a failed reply says: a message in JSON, a page's title, or plain text."""
    text = body[: 2**16].decode(errors="replace").strip()
    try:
        return _explanation(msgspec.json.decode(text))
    except (msgspec.DecodeError, RecursionError):
        if title := re.search(r"(?i)<title>([^<]*)", text):
            return _explanation(html.unescape(title[1]))
        return "" if text.startswith(("<", "[", "{")) else _explanation(text)


def _explanation(reply: Any) -> str:
    """Each portal nests its words in its own way."""
    if isinstance(reply, dict):
        known = [reply[key] for key in ("message", "error", "errors", "detail", "details") if key in reply]
        reply = known or [value for key, value in reply.items() if not key.startswith("_")]
    if isinstance(reply, list):
        reply = "; ".join(dict.fromkeys(filter(None, map(_explanation, reply))))
    return " ".join(reply.split())[:300].rstrip(".") if isinstance(reply, str) else ""
