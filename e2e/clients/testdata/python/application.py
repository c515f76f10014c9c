"""An application on the catalog's types. Strict mypy fails on an ignore comment that hides no error."""

import os
from typing import Any

import psycopg
from events import Event
from typing_extensions import assert_type

from ulak import (
    AsyncClient,
    AsyncOutbox,
    BatchEvent,
    Client,
    Outbox,
    Verifier,
    Webhook,
)


def wrong_events(client: Client[Event], outbox: Outbox[Event]) -> None:
    client.publish("a", {"type": "order.piad", "data": {"order": 1}})  # type: ignore
    client.publish("a", {"type": "order.paid", "data": {"ordr": 1}})  # type: ignore
    client.publish("a", {"type": "order.paid", "data": {"order": "1"}})  # type: ignore
    client.publish("a", {"type": "order_paid", "data": {"order": 1}})  # type: ignore
    client.publish("a", {"type": "ping", "data": 1}, tags="a")  # type: ignore
    batch = client.publish_batch
    batch([BatchEvent("a", {"type": "order.piad", "data": {"order": 1}})])  # type: ignore
    batch([BatchEvent("a", {"type": "order.paid", "data": {"ordr": 1}})])  # type: ignore
    outbox.publish("a", {"type": "order.piad", "data": {"order": 1}})  # type: ignore
    outbox.publish("a", {"type": "order.paid", "data": {"ordr": 1}})  # type: ignore


async def in_asyncio(client: AsyncClient[Event], db: psycopg.AsyncConnection) -> None:
    outbox = AsyncOutbox[Event](db)
    await outbox.publish("a", {"type": "order.paid", "data": {"order": 1}})
    await outbox.publish("a", {"type": "order.piad", "data": {"order": 1}})  # type: ignore
    await client.publish("a", {"type": "order.paid", "data": {"order": 1}})
    await client.publish("a", {"type": "order.piad", "data": {"order": 1}})  # type: ignore
    await client.publish_batch([BatchEvent("a", {"type": "ping", "data": 1})])
    await client.publish_batch([BatchEvent("a", {"type": "pong", "data": 1})])  # type: ignore
    async for event in client.iter_events("a"):
        assert_type(event["id"], str)


def wrong_receiver(webhook: Webhook[Event]) -> None:
    if webhook.event["type"] == "order.paid":
        print(webhook.event["data"]["ordr"])  # type: ignore
    if webhook.event["type"] == "order.piad":  # type: ignore
        print("never")


def without_a_catalog(name: str, db: psycopg.Connection) -> None:
    client = Client("http://127.0.0.1:8470", "token")
    event = {"type": name, "data": {"any": 1}}
    batch = [BatchEvent("a", event)]
    client.publish("a", event)
    client.publish_batch(batch)
    client.create_endpoint("a", {"ulr": "https://example.com"})  # type: ignore
    Outbox(db.cursor()).publish("a", event)
    received = Verifier("secret").verify({}, b"").event
    assert_type(received["type"], str)
    assert_type(received["data"], Any)


def main() -> None:
    client = Client[Event](os.environ["ULAK_TEST_URL"], os.environ["ULAK_TEST_TOKEN"])
    endpoint = client.create_endpoint("typed", {"kind": "pull"})
    client.publish("typed", {"type": "order.paid", "data": {"order": 1}})
    client.publish_batch(
        [BatchEvent("typed", {"type": "order.paid", "data": {"order": 2, "note": "x"}})]
    )
    with psycopg.connect(os.environ["ULAK_TEST_DATABASE_URL"]) as db:
        Outbox[Event](db).publish("typed", {"type": "order.paid", "data": {"order": 3}})

    verifier = Verifier[Event](endpoint["secret"])
    orders = []
    for _ in range(3):
        [pulled] = client.poll_endpoint(
            "typed", endpoint["id"], wait="1m", limit=1, visibility="1h"
        )["data"]
        webhook = verifier.verify(pulled["headers"], pulled["body"])
        if webhook.event["type"] == "order.paid":
            orders.append(assert_type(webhook.event["data"]["order"], int))
    print(sorted(orders))


main()
