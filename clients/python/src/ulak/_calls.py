"""One call of the API: its request, the meaning of its answer, and when to try again. Nothing here does I/O."""

import random
import re
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from email.utils import mktime_tz, parsedate_tz
from typing import Any, Generic, TypeVar, cast
from urllib.parse import quote

import httpx

from . import _json
from ._errors import APIError, TransportError, UlakError

Answer = TypeVar("Answer")

IDEMPOTENCY_HEADER = "Idempotency-Key"

_RETRIED_STATUSES = (429, 502, 503, 504)
_PASSING_FAULTS = (
    httpx.TimeoutException,
    httpx.NetworkError,
    httpx.RemoteProtocolError,
    httpx.ProxyError,
)
_FIRST_PAUSE = 0.25
_LONGEST_RETRY_AFTER = 30.0
_USUAL_TIMEOUT = 30.0
_SLOW_TIMEOUT = 300.0
_LONGEST_POLL = 60.0
_LONGEST_EXCERPT = 200


@dataclass(frozen=True)
class Call(Generic[Answer]):
    """What an operation asks. A parameter or body that is None is not sent."""

    method: str
    path: str
    segments: Mapping[str, str] = field(default_factory=dict)
    query: Mapping[str, object] = field(default_factory=dict)
    headers: Mapping[str, str | None] = field(default_factory=dict)
    body: object = None
    repeatable: bool = False
    slow: bool = False  # the server answers when its work is done
    fits: Callable[[Any], bool] = lambda _: True  # whether a success can be Ulak's

    def after(self, page: Mapping[str, Any]) -> "Call[Answer] | None":
        """Return the call for the next page. A page of a search can be empty and still have one."""
        cursor = page.get("nextCursor")
        return replace(self, query={**self.query, "cursor": cursor}) if cursor else None


@dataclass(frozen=True)
class Settings:
    url: str
    token: str = field(repr=False)
    timeout: float | None
    max_retries: int
    parse_float: _json.ParseFloat


def clean_url(url: str) -> str:
    """Return what comes before /api/v1. An error does not repeat the URL, which may be a misplaced token."""
    try:
        parsed = httpx.URL(url.strip())
    except httpx.InvalidURL:
        parsed = httpx.URL()
    if (
        parsed.scheme not in ("http", "https")
        or not parsed.host
        or parsed.userinfo
        or parsed.query
        or parsed.fragment
    ):
        raise ValueError(
            "url must look like http://127.0.0.1:8470, with no user, password, query or fragment"
        )
    return str(parsed).rstrip("/?#").removesuffix("/api/v1")


def clean_token(token: str) -> str:
    """Refuse what no header can hold, since the error of httpx would show it."""
    if not isinstance(token, str) or not re.fullmatch(r"[!-~]+", token.strip()):
        raise ValueError(
            "token must be the admin key, an API key or a JWT: one word of ASCII"
        )
    return token.strip()


class Exchange(Generic[Answer]):
    """The attempts at one call, which all send the same request."""

    def __init__(
        self,
        settings: Settings,
        http: httpx.Client | httpx.AsyncClient,
        call: Call[Answer],
    ) -> None:
        self._settings = settings
        self._call = call
        self._retries = 0

        headers = {
            name: _header(name, value)
            for name, value in call.headers.items()
            if value is not None
        }
        headers["Authorization"] = f"Bearer {settings.token}".encode()
        content = None
        if call.body is not None:
            headers["Content-Type"] = b"application/json"
            content = _json.encode(call.body, "body").encode()
        segments = {
            name: _segment(name, value) for name, value in call.segments.items()
        }
        timeout = settings.timeout or (_SLOW_TIMEOUT if call.slow else _USUAL_TIMEOUT)
        waiting = _LONGEST_POLL if call.query.get("wait") else 0
        self.request = http.build_request(
            call.method,
            settings.url + call.path.format_map(segments),
            params={
                name: _parameter(name, value)
                for name, value in call.query.items()
                if value is not None
            },
            headers=[(name.encode(), value) for name, value in headers.items()],
            content=content,
            timeout=httpx.Timeout(timeout, read=timeout + waiting),
        )

    def pause_after(self, outcome: httpx.Response | httpx.RequestError) -> float | None:
        """Return the seconds to wait before another attempt, or None if this outcome is the last."""
        if isinstance(outcome, httpx.Response):
            passing = outcome.status_code in _RETRIED_STATUSES
            asked = _retry_after(outcome) or 0
        else:
            passing = isinstance(outcome, _PASSING_FAULTS)
            asked = 0
        if (
            not passing
            or asked > _LONGEST_RETRY_AFTER
            or not self._call.repeatable
            or self._retries >= self._settings.max_retries
        ):
            return None
        backoff = _FIRST_PAUSE * 2.0 ** min(self._retries, 6)
        self._retries += 1
        # Jitter comes on top of Retry-After too, or all who were turned away would return at once.
        return max(asked, backoff) + random.uniform(0, backoff / 2)

    def result(self, outcome: httpx.Response | httpx.RequestError) -> Answer:
        """Return the last outcome's value, or raise its error."""
        try:
            return cast(Answer, self._read(outcome))
        except UlakError as error:
            error.idempotency_key = self._call.headers.get(IDEMPOTENCY_HEADER)
            raise

    def _read(self, outcome: httpx.Response | httpx.RequestError) -> Any:
        if isinstance(outcome, httpx.RequestError):
            cause = self._without_token(f"{type(outcome).__name__}: {outcome}")
            raise TransportError(
                f"no answer from {self._settings.url}: {cause}"
            ) from outcome
        if outcome.status_code == httpx.codes.NO_CONTENT and self._call.fits(None):
            return None
        try:
            value = _json.decode(outcome.content, self._settings.parse_float)
        except ValueError:
            value = None
        is_json = isinstance(value, dict | list)
        if outcome.is_success and is_json and self._call.fits(value):
            return value
        is_problem = isinstance(value, dict) and all(
            isinstance(value.get(name), str) for name in ("code", "detail")
        )
        problem = (
            value
            if is_problem
            else {"code": "", "detail": self._describe_stranger(outcome)}
        )
        raise APIError(
            self._without_token(problem["detail"]),
            status=outcome.status_code,
            code=problem["code"],
            field=problem.get("field"),
            retry_after=_retry_after(outcome),
        )

    def _describe_stranger(self, response: httpx.Response) -> str:
        if response.has_redirect_location:
            location = response.headers["Location"]
            return f"a redirect to {location!r}, which is not followed; correct the client's URL"
        excerpt = " ".join(self._without_token(response.text).split())[
            :_LONGEST_EXCERPT
        ]
        return f"the answer is not Ulak's; check the URL and any proxy: {excerpt!r}"

    def _without_token(self, text: str) -> str:
        """A proxy's error page may repeat the request's headers."""
        return text.replace(self._settings.token, "[token]")


def _segment(name: str, value: str) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a str, not {type(value).__name__}")
    if value in ("", ".", ".."):
        raise ValueError(
            f"{name} cannot be {value!r}: the URL would name something else"
        )
    return quote(value, safe="")


def _header(name: str, value: str) -> bytes:
    if not isinstance(value, str) or not value.strip() or not value.isprintable():
        raise ValueError(f"{name} must be a str on one line, and not empty")
    return value.strip().encode()


def _parameter(name: str, value: object) -> str:
    if isinstance(value, datetime):
        return _json.aware(value, name).isoformat()
    return str(value).lower() if isinstance(value, bool) else str(value)


def _retry_after(response: httpx.Response) -> float | None:
    text = response.headers.get("Retry-After", "")
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", text):
        return float(text)
    moment = parsedate_tz(text)
    try:
        return None if moment is None else max(mktime_tz(moment) - time.time(), 0)
    except (ValueError, OverflowError):
        return None
