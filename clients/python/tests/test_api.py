"""Both clients, against Ulak."""

from datetime import datetime, timedelta, timezone
from decimal import Decimal

import httpx
import pytest
from conftest import provided

import ulak

EVENT = {"type": "order.paid", "data": {"order": 1}}


def test_an_event_goes_from_publish_to_acknowledgement(client, tenant):
    endpoint = client.create_endpoint(tenant, {"kind": "pull", "channels": ["eu"]})
    data = {"big": 2**70, "exact": Decimal("0.12345678901234567890123"), "plain": 0.1}
    occurred = datetime(2026, 1, 2, 3, 4, 5, 250000, timezone(timedelta(hours=3)))
    receipt = client.publish(
        tenant,
        {"type": "orders/create", "data": data},
        id="o-1",
        occurred_at=occurred,
        deliver_at=None,
        ordering_key="o",
        channels=("eu",),
        tags=["order:1"],
        endpoint_ids=[endpoint["id"]],
        retain_data=timedelta(days=30),
    )
    assert receipt == {"id": "o-1", "deliveryCount": 1, "blocked": False}
    assert client.get_event(tenant, "o-1")["data"] == data

    [pulled] = client.poll_endpoint(tenant, endpoint["id"], wait="30s")["data"]
    webhook = ulak.Verifier(endpoint["secret"]).verify(
        pulled["headers"], pulled["body"]
    )
    assert (webhook.id, webhook.occurred_at, webhook.event) == (
        "o-1",
        occurred,
        {"type": "orders/create", "data": data},
    )
    assert client.acknowledge_deliveries(
        tenant, endpoint["id"], {"deliveryIds": [pulled["deliveryId"]]}
    ) == {"acknowledged": 1}
    assert (
        client.create_replay_dry_run(tenant, {"which": "all", "since": occurred})[
            "endpointCount"
        ]
        == 1
    )
    assert client.delete_endpoint(tenant, endpoint["id"]) is None


def test_a_batch_is_stored_once_and_paged(client, tenant):
    events = [ulak.BatchEvent(tenant, EVENT, tags=["a"]) for _ in range(5)]
    receipts = client.publish_batch(events, idempotency_key="sipariş-1")
    assert client.publish_batch(iter(events), idempotency_key="sipariş-1") == receipts
    since = datetime(2020, 1, 1, tzinfo=timezone(timedelta(hours=3)))
    listed = [
        event["id"]
        for event in client.iter_events(tenant, tag="a", since=since, limit=2)
    ]
    assert listed == [receipt["id"] for receipt in reversed(receipts)]


def test_a_lost_answer_makes_no_second_event(client, connect, tenant, proxy, pauses):
    def forward(request):
        answer = httpx.post(
            provided("ULAK_TEST_URL") + request.path,
            headers=request.headers.items(),
            content=request.body,
        )
        return (
            None if len(proxy.requests) < 3 else (answer.status_code, {}, answer.text)
        )

    proxy.answers = [forward]
    receipt = connect(proxy.url, provided("ULAK_TEST_TOKEN")).publish(tenant, EVENT)
    assert len(proxy.requests) == 3
    assert [event["id"] for event in client.iter_events(tenant)] == [receipt["id"]]


def test_errors_are_typed(client, tenant):
    with pytest.raises(
        ulak.APIError, match="422 unknown_field: there is no field"
    ) as caught:
        client.create_endpoint(tenant, {"kind": "pull", "event": []})
    assert (caught.value.status, caught.value.code, caught.value.field) == (
        422,
        "unknown_field",
        "event",
    )


def test_a_patch_sends_null(client, tenant):
    endpoint = client.create_endpoint(
        tenant, {"kind": "pull", "metadata": {"a": "1", "b": "2"}}
    )
    assert client.update_endpoint(tenant, endpoint["id"], {"metadata": {"a": None}})[
        "metadata"
    ] == {"b": "2"}
    assert [found["id"] for found in client.list_subscriptions(ulak_tenant=tenant)] == [
        endpoint["id"]
    ]


def test_an_event_type_may_hold_a_slash(client):
    assert client.put_event_type("python/made")["name"] == "python/made"
    client.delete_event_type("python/made")
