"""Publishing in the caller's own PostgreSQL transaction, through whichever driver it uses."""

from collections.abc import Awaitable, Mapping
from datetime import datetime, timedelta
from inspect import iscoroutinefunction
from typing import Any, Generic, Protocol

from typing_extensions import TypedDict, Unpack

from . import _json
from ._events import EventT, Texts, checked_options


class OutboxOptions(TypedDict, total=False):
    """The optional arguments of the SQL function `ulak.publish`. None is the same as leaving one out."""

    id: str | None
    occurred_at: datetime | None
    deliver_at: datetime | None
    ordering_key: str | None
    channels: Texts | None
    tags: Texts | None
    retain_data: timedelta | None


_SQL_TYPES = {
    "id": "text",
    "occurred_at": "timestamptz",
    "deliver_at": "timestamptz",
    "ordering_key": "text",
    "channels": "text[]",
    "tags": "text[]",
    "retain_data": "interval",
}


class _Executor(Protocol):
    def execute(self, query: Any, params: Any, /) -> Any: ...


class _AsyncExecutor(Protocol):
    def execute(self, query: Any, params: Any, /) -> Awaitable[Any]: ...


class Outbox(Generic[EventT]):
    """Publishes in the transaction of a psycopg connection, or of a DB-API cursor that takes `%s` parameters.

    In Django, give it `connection.cursor()` inside `transaction.atomic()`; in SQLAlchemy,
    `session.connection().connection.cursor()`. It never commits. `Outbox[Event]` takes only the catalog's events.
    """

    def __init__(self, cursor: _Executor) -> None:
        if _is_async(cursor):
            raise TypeError("an async connection or cursor needs AsyncOutbox")
        self._cursor = cursor

    def publish(
        self, tenant: str, event: EventT, **options: Unpack[OutboxOptions]
    ) -> str:
        """Return the id of the event, which a commit makes and a rollback does not."""
        returned = self._cursor.execute(*_statement(tenant, event, options))
        return _event_id(_holder_of_rows(returned, self._cursor).fetchone())


class AsyncOutbox(Generic[EventT]):
    """`Outbox` for an async psycopg connection or cursor.

    In SQLAlchemy on psycopg, give it `(await (await session.connection()).get_raw_connection()).driver_connection`.
    """

    def __init__(self, cursor: _AsyncExecutor) -> None:
        if not _is_async(cursor):
            raise TypeError("a connection or cursor that is not async needs Outbox")
        self._cursor = cursor

    async def publish(
        self, tenant: str, event: EventT, **options: Unpack[OutboxOptions]
    ) -> str:
        """Return the id of the event, which a commit makes and a rollback does not."""
        returned = await self._cursor.execute(*_statement(tenant, event, options))
        return _event_id(await _holder_of_rows(returned, self._cursor).fetchone())


def _is_async(cursor: _Executor) -> bool:
    """Refuse what has an execute of another kind, such as a SQLAlchemy session. A psycopg connection has pgconn."""
    if not hasattr(cursor, "fetchone") and not hasattr(cursor, "pgconn"):
        raise TypeError(
            f"give a DB-API cursor or a psycopg 3 connection, not {type(cursor).__name__}: "
            "connection.cursor() in Django, or session.connection().connection.cursor() in SQLAlchemy"
        )
    return iscoroutinefunction(cursor.execute)


def _statement(
    tenant: str, event: Mapping[str, object], options: OutboxOptions
) -> tuple[str, list[object]]:
    """Check the arguments first: an error in PostgreSQL would abort the caller's transaction."""
    given = checked_options(event, options, _SQL_TYPES)
    if not isinstance(tenant, str):
        raise TypeError(f"tenant must be a str, not {type(tenant).__name__}")
    arguments = ["%s::text", "%s::text", "%s::text::json"]
    values: list[object] = [tenant, event["type"], _json.encode(event["data"], "data")]
    for name, value in given.items():
        arguments.append(f"{name} => %s::{_SQL_TYPES[name]}")
        values.append(_bound(name, value))
    return f"SELECT ulak.publish({', '.join(arguments)}) AS id", values


def _bound(name: str, value: object) -> object:
    match _SQL_TYPES[name], value:
        case ("text", str()) | ("interval", timedelta()):
            return value
        case "timestamptz", datetime() as moment:
            return _json.aware(moment, name)
        case "text[]", list(items) | tuple(items) if all(
            isinstance(item, str) for item in items
        ):
            return list(items)
    raise TypeError(
        f"{name} must be {OutboxOptions.__annotations__[name]}, not {value!r}"
    )


def _holder_of_rows(returned: object, cursor: object) -> Any:
    """A connection's execute returns a cursor, while the DB-API leaves open what a cursor's returns."""
    return cursor if hasattr(cursor, "fetchone") else returned


def _event_id(row: Any) -> str:
    """The row has whichever shape the caller's row factory gives it."""
    if isinstance(row, str):
        return row
    return str(row["id"] if isinstance(row, Mapping) else row[0])
