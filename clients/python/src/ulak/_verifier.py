"""Verifying webhooks of the built-in profiles."""

import re
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Generic, Protocol, cast

from typing_extensions import TypedDict, TypeVar

from . import _json, _keys
from ._errors import UlakError, VerificationError
from ._profiles import PROFILES

_MOST_SIGNATURES = 32  # bounds the work that one request can cause
_SEND_TIMES_PER_SECOND = {"sent-at.unix": 1, "sent-at.unix-ms": 1000}


class AnyEvent(TypedDict):
    """An event of any type."""

    type: str
    data: Any


_EventT = TypeVar(
    "_EventT", bound=Mapping[str, object], default=AnyEvent, covariant=True
)


class _HasItems(Protocol):
    def items(self) -> Iterable[tuple[Any, Any]]: ...


Headers = _HasItems | Iterable[tuple[Any, Any]]
Body = bytes | bytearray | memoryview | str


@dataclass(frozen=True)
class Webhook(Generic[_EventT]):
    """A verified request, or one member of a batch. It holds only what was signed; the rest is None."""

    event: _EventT
    """`type` and `data`. The type is empty where the body is the bare data, as in `svix`, `stripe` and `github`."""
    id: str | None
    """The same on every attempt. Delivery is at least once, so skip an id that you have seen."""
    tenant_id: str | None
    occurred_at: datetime | None
    sequence: int | None
    payload: Any
    """The whole body as parsed, or the member's part of it. None if it is not JSON."""


class Verifier(Generic[_EventT]):
    """Verifies the requests of one endpoint. Threads can share one.

    `Verifier[Event]` gives events the catalog's types. It does not check their data.
    """

    def __init__(
        self,
        secrets: str | Iterable[str | None],
        *,
        profile: str = "standard",
        tolerance: float = 300,
        parse_float: _json.ParseFloat = _json.exact_number,
    ) -> None:
        """Make a verifier.

        Args:
            secrets: The endpoint's secret, or both during a rotation; empty ones are skipped. For Ed25519, the
                `whpk_` public key.
            profile: The name of a built-in profile.
            tolerance: The seconds that a signed send time may be from now, either way.
            parse_float: As for `Client`.
        """
        self._profile = profile.strip().lower()
        if self._profile not in PROFILES:
            raise ValueError(
                f"there is no built-in profile {profile!r}; use one of {', '.join(PROFILES)}"
            )
        if not tolerance > 0:
            raise ValueError("tolerance must be a positive number of seconds")
        self._recipe = PROFILES[self._profile]
        self._tolerance = tolerance
        self._parse_float = parse_float
        given = [secrets] if isinstance(secrets, str | bytes) else secrets or []
        self._checks = [
            check for secret in given if secret for check in self._checks_with(secret)
        ]
        if not self._checks:
            raise ValueError("there is no secret; give the endpoint's")

    def verify(self, headers: Headers, body: Body) -> Webhook[_EventT]:
        """Return the request's event, or raise `VerificationError`.

        Args:
            headers: Any framework's headers, a WSGI environ, or pairs as in ASGI.
            body: The bytes as they arrived.
        """
        webhooks, is_batch = self._open(headers, body)
        if is_batch:
            raise UlakError(
                "the request is a batch; call verify_all, which returns its events"
            )
        return webhooks[0]

    def verify_all(self, headers: Headers, body: Body) -> list[Webhook[_EventT]]:
        """`verify` for an endpoint that may send batches. Handle the events in order, and stop at one that fails."""
        return self._open(headers, body)[0]

    def _checks_with(self, secret: object) -> list[_keys.Check]:
        if not isinstance(secret, str):
            raise TypeError(f"a secret must be a str, not {type(secret).__name__}")
        if secret.isspace():
            return []
        # Space around a secret is mostly a file's line end, but one that was brought along may have its own.
        spellings = {secret.strip(), secret}
        checks = [
            check
            for spelling in spellings
            if (check := _keys.check_with(spelling, self._recipe))
        ]
        if not checks:
            raise ValueError(
                f"a secret for the profile {self._profile} is {self._recipe.key_prefix} and a key in "
                f"{self._recipe.key_encoding}; check the secret and the endpoint's profile"
            )
        return checks

    def _open(
        self, headers: Headers, body: Body
    ) -> tuple[list[Webhook[_EventT]], bool]:
        raw = _raw(body)
        named = _by_name(headers)
        signed = self._signed_values(named)
        self._authenticate(signed, raw)
        try:
            payload = _json.decode(raw, self._parse_float)
        except ValueError:
            payload = None  # a transformation may send any text
        # An event's data can look like a batch, so the signed id must say so too.
        may_be_batch = named.get("ulak-batch") and signed.get(
            "id", "batch_"
        ).startswith("batch_")
        members = _members(payload) if may_be_batch else []
        if members:
            return [
                self._webhook(member["payload"], member["id"], member.get("type"))
                for member in members
            ], True
        return [self._webhook(payload, signed.get("id"), None)], False

    def _signed_values(self, headers: Mapping[str, str]) -> dict[str, str]:
        values: dict[str, str] = {}
        for header in self._recipe.headers:
            text = headers.get(header.name.lower())
            if not text:
                message = f"the request has no {header.name}; check that it was sent with the profile {self._profile}"
                raise VerificationError(message, reason="missing_header")
            match = re.fullmatch(header.pattern, text) if text.isascii() else None
            if not match:
                message = f"{header.name} does not have the form of the profile {self._profile}"
                raise VerificationError(message, reason="malformed_header")
            values.update(zip(header.values, match.groups(), strict=True))
        return values

    def _authenticate(self, signed: Mapping[str, str], body: bytes) -> None:
        signatures = self._signatures(signed["signature"])
        skew = _skew(signed)
        values = {name: value.encode() for name, value in signed.items()} | {
            "body": body
        }
        content = b"".join(
            values[part] if i % 2 else part.encode()
            for i, part in enumerate(self._recipe.content)
        )
        if not any(check(content, signatures) for check in self._checks):
            message = "the signature is wrong; check the secret, and that the body is the raw bytes as received"
            raise VerificationError(message, reason="mismatch")
        if skew > self._tolerance:
            message = f"the send time is {skew:.0f} s from now; the request is a replay, or a clock is wrong"
            raise VerificationError(message, reason="stale_timestamp")

    def _signatures(self, text: str) -> list[bytes]:
        """Skip entries of another scheme, which a rotation can put beside ours."""
        recipe = self._recipe
        entries = (
            [entry.strip() for entry in text.split(recipe.separator)]
            if recipe.separator
            else [text]
        )
        ours = [
            entry.removeprefix(recipe.prefix)
            for entry in entries
            if entry.startswith(recipe.prefix)
        ]
        signatures = [
            signature
            for entry in ours
            if (signature := _keys.decode(entry, recipe.encoding))
        ]
        if not 1 <= len(signatures) <= _MOST_SIGNATURES:
            message = f"there must be 1 to {_MOST_SIGNATURES} signatures of the form {recipe.prefix}<{recipe.encoding}>"
            raise VerificationError(message, reason="malformed_header")
        return signatures

    def _webhook(
        self, payload: Any, event_id: str | None, event_type: str | None
    ) -> Webhook[_EventT]:
        envelope = payload if isinstance(payload, dict) else {}
        values = {
            name: envelope.get(key) for name, key in self._recipe.envelope.items()
        }
        event = {
            "type": event_type or values.get("type") or "",
            "data": values.get("data", payload),
        }
        return Webhook(
            event=cast(_EventT, event),
            id=event_id or values.get("id"),
            tenant_id=values.get("tenant-id"),
            occurred_at=_time(values.get("occurred-at")),
            sequence=values.get("sequence"),
            payload=payload,
        )


def _raw(body: Body) -> bytes:
    if isinstance(body, str):
        return body.encode(errors="surrogatepass")
    if isinstance(body, bytes | bytearray | memoryview):
        return bytes(body)
    raise TypeError(
        f"body must be the raw bytes as they arrived, not {type(body).__name__}, since parsed JSON cannot be verified: "
        "use request.get_data() in Flask, request.body in Django, or await request.body() in FastAPI"
    )


def _by_name(headers: Headers) -> dict[str, str]:
    """Return the first value of each header, by its name in lower case."""
    named: dict[str, str] = {}
    for name, value in headers.items() if hasattr(headers, "items") else headers:
        name = _text(name)
        if name.startswith("HTTP_"):
            name = name.removeprefix("HTTP_").replace("_", "-")
        for single in value if isinstance(value, list | tuple) else [value]:
            named.setdefault(name.lower(), _text(single).strip())
    return named


def _text(value: object) -> str:
    if isinstance(value, bytes):
        return value.decode("latin-1")
    return value if isinstance(value, str) else ""


def _skew(signed: Mapping[str, str]) -> float:
    """Return the seconds between the signed send time and now, or 0 if none is signed."""
    for name, per_second in _SEND_TIMES_PER_SECOND.items():
        if name in signed:
            if not re.fullmatch(r"[0-9]{1,18}", signed[name]):
                raise VerificationError(
                    "the send time must be a whole number", reason="malformed_header"
                )
            return abs(time.time() - int(signed[name]) / per_second)
    return 0


def _members(payload: Any) -> list[dict[str, Any]]:
    events = payload.get("events") if isinstance(payload, dict) else None
    if isinstance(events, list) and all(
        isinstance(one, dict) and one.get("id") and "payload" in one for one in events
    ):
        return events
    return []


def _time(text: object) -> datetime | None:
    """Before Python 3.11, fromisoformat takes neither Z nor most numbers of decimals."""
    if not isinstance(text, str):
        return None
    try:
        return (
            datetime.strptime(text, "%Y-%m-%dT%H:%M:%S.%f%z")
            if "." in text
            else datetime.strptime(text, "%Y-%m-%dT%H:%M:%S%z")
        )
    except ValueError:
        return None
