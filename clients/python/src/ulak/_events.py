"""Events as publishers give them, and the calls that publish them."""

from collections.abc import Callable, Iterable, Mapping
from datetime import datetime, timedelta
from typing import Any, Generic
from uuid import uuid4

from typing_extensions import TypedDict, TypeVar, Unpack

from . import models
from ._calls import IDEMPOTENCY_HEADER, Call

EventT = TypeVar("EventT", bound=Mapping[str, object], default=Mapping[str, Any])
"""`{"type": ..., "data": ...}`: the `Event` that `ulak catalog types` writes, or else any."""
EventT_co = TypeVar(
    "EventT_co", bound=Mapping[str, object], default=Mapping[str, Any], covariant=True
)

Texts = list[str] | tuple[str, ...]  # a Sequence[str] could be a str


class PublishOptions(TypedDict, total=False):
    """What a publish takes beside the event. None is the same as leaving one out."""

    id: str | None
    idempotency_key: str | None
    occurred_at: datetime | str | None
    deliver_at: datetime | str | None
    ordering_key: str | None
    channels: Texts | None
    tags: Texts | None
    endpoint_ids: Texts | None
    retain_data: timedelta | str | None


class BatchEvent(Generic[EventT_co]):
    """One event of a batch, with the arguments of `Client.publish`."""

    def __init__(
        self, tenant: str, event: EventT_co, **options: Unpack[PublishOptions]
    ) -> None:
        self.tenant = tenant
        self.event = event
        self.options = options


def checked_options(
    event: object, options: Mapping[str, object], known: Iterable[str]
) -> dict[str, Any]:
    """Return the options that are set. A misspelled or misplaced one must not be dropped in silence."""
    if (
        not isinstance(event, Mapping)
        or event.keys() != {"type", "data"}
        or not isinstance(event["type"], str)
    ):
        raise TypeError(
            'an event is {"type": "order.paid", "data": ...}; give anything else as a keyword argument'
        )
    if unknown := options.keys() - known:
        raise TypeError(
            f"there is no option {min(unknown)}; the options are {', '.join(known)}"
        )
    return {name: value for name, value in options.items() if value is not None}


def publish_call(
    tenant: str, event: Mapping[str, object], options: PublishOptions
) -> Call[models.Receipt]:
    body = _body(event, options)
    key = body.pop("idempotencyKey", None)
    path = "/api/v1/tenants/{tenant}/events"
    return _keyed_call(path, {"tenant": tenant}, body, key, _is_receipt)


def batch_call(
    events: Iterable[BatchEvent[Mapping[str, object]]], key: str | None
) -> Call[models.BatchReceipt]:
    bodies = []
    for member in events:
        if not isinstance(member, BatchEvent):
            raise TypeError(
                f"a batch holds BatchEvent(tenant, event), not {type(member).__name__}"
            )
        bodies.append(
            {"tenantId": member.tenant, **_body(member.event, member.options)}
        )

    def has_receipts(answer: object) -> bool:
        receipts = answer.get("data") if isinstance(answer, dict) else None
        return (
            isinstance(receipts, list)
            and len(receipts) == len(bodies)
            and all(map(_is_receipt, receipts))
        )

    path = "/api/v1/events/batch"
    return _keyed_call(path, {}, {"events": bodies}, key, has_receipts)


def _is_receipt(answer: object) -> bool:
    """Another service's 200 must not pass for an event on disk."""
    return isinstance(answer, dict) and isinstance(answer.get("id"), str)


def _keyed_call(
    path: str,
    segments: Mapping[str, str],
    body: object,
    key: str | None,
    fits: Callable[[Any], bool],
) -> Call[Any]:
    headers = {IDEMPOTENCY_HEADER: str(uuid4()) if key is None else key}
    return Call(
        "POST", path, segments, headers=headers, body=body, repeatable=True, fits=fits
    )


def _body(event: Mapping[str, object], options: PublishOptions) -> dict[str, Any]:
    given = checked_options(event, options, PublishOptions.__annotations__)
    body = dict(event)
    for name, value in given.items():
        first, *others = name.split("_")
        field = first + "".join(word.title() for word in others)
        body[field] = (
            f"{value // timedelta(milliseconds=1)}ms"
            if isinstance(value, timedelta)
            else value
        )
    return body
