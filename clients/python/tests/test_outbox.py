"""Publishing in a transaction, with psycopg and PostgreSQL."""

import asyncio
import time
from datetime import datetime, timedelta, timezone
from decimal import Decimal

import psycopg
import pytest
from conftest import provided
from psycopg import rows

import ulak

EVENT = {
    "type": "order.paid",
    "data": {"total": Decimal("1.00000000000000000001"), "note": "100% 'ğ' %s \0"},
}


@pytest.fixture
def database():
    return provided("ULAK_TEST_DATABASE_URL")


@pytest.fixture
def client():
    with ulak.Client(provided("ULAK_TEST_URL"), provided("ULAK_TEST_TOKEN")) as client:
        yield client


def drained(client, tenant):
    """A tenant's rows are taken in order, so a row that was committed earlier would be among these."""
    for _ in range(3000):
        if ids := [event["id"] for event in client.iter_events(tenant)]:
            return ids
        time.sleep(0.02)
    return []


@pytest.mark.parametrize(
    "executor",
    [
        lambda connection: connection,
        lambda connection: connection.cursor(row_factory=rows.dict_row),
        lambda connection: connection.cursor(row_factory=rows.scalar_row),
        psycopg.ClientCursor,  # binds as Django and psycopg2 do
    ],
)
def test_only_a_commit_publishes(database, client, tenant, executor):
    occurred = datetime(2026, 1, 2, tzinfo=timezone.utc)
    with psycopg.connect(database) as connection:
        outbox = ulak.Outbox(executor(connection))
        outbox.publish(tenant, EVENT, id="rolled-back")
        connection.rollback()
        committed = outbox.publish(
            tenant,
            EVENT,
            occurred_at=occurred,
            deliver_at=datetime.now(timezone.utc) + timedelta(days=1),
            ordering_key="o",
            channels=[],
            tags=("a,b", "c"),
            retain_data=timedelta(days=1),
        )
    assert drained(client, tenant) == [committed]
    event = client.get_event(tenant, committed)
    assert (event["data"], event["tags"], event["orderingKey"]) == (
        EVENT["data"],
        ["a,b", "c"],
        "o",
    )
    assert event["occurredAt"].startswith("2026-01-02T00:00:00")
    assert event["deliverAt"]


def test_only_an_async_commit_publishes(database, client, tenant):
    async def publish():
        async with await psycopg.AsyncConnection.connect(database) as connection:
            with pytest.raises(TypeError, match="needs AsyncOutbox"):
                ulak.Outbox(connection)
            await ulak.AsyncOutbox(connection.cursor()).publish(
                tenant, EVENT, id="rolled-back"
            )
            await connection.rollback()
            return await ulak.AsyncOutbox(connection).publish(
                tenant, EVENT, id="committed"
            )

    assert asyncio.run(publish()) == "committed"
    assert drained(client, tenant) == ["committed"]


def test_a_bad_argument_spares_the_transaction(database, tenant):
    with psycopg.connect(database) as connection:
        with pytest.raises(TypeError, match="needs Outbox"):
            ulak.AsyncOutbox(connection)
        for options in (
            {"tags": "a"},
            {"deliver_at": datetime.fromisoformat("2026-01-02")},
            {"idempotency_key": "k"},
        ):
            with pytest.raises((TypeError, ValueError), match=next(iter(options))):
                ulak.Outbox(connection).publish(tenant, EVENT, **options)
        with pytest.raises(ValueError, match="data is nan"):
            ulak.Outbox(connection).publish(tenant, {"type": "a", "data": float("nan")})
        assert connection.info.transaction_status == psycopg.pq.TransactionStatus.IDLE


def test_a_session_is_told_what_to_give():
    class Session:
        def execute(self, statement, parameters): ...

    with pytest.raises(TypeError, match=r"not Session: .* in SQLAlchemy"):
        ulak.Outbox(Session())
