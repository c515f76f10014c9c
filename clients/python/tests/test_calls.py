"""Retries and errors, against a server that misbehaves on cue."""

import asyncio
import pickle
import threading
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime, timezone
from decimal import Decimal
from email.utils import formatdate
from uuid import UUID

import httpx
import pytest

import ulak

EVENT = {"type": "order.paid", "data": {"order": 1}}
ACCEPTED = (202, {}, '{"id":"evt","deliveryCount":1,"blocked":false,"fromTheFuture":1}')


def test_retries_send_one_request_and_back_off(connect, proxy, pauses):
    proxy.answers = [
        None,
        (502, {}, ""),
        (503, {}, ""),
        (504, {}, ""),
        (429, {}, ""),
        ACCEPTED,
    ]
    client = connect(proxy.url, max_retries=5)
    assert client.publish("acme", EVENT)["id"] == "evt"
    assert (
        len(
            {
                (request.headers["Idempotency-Key"], request.body)
                for request in proxy.requests
            }
        )
        == 1
    )
    for pause, least in zip(pauses, [0.25, 0.5, 1, 2, 4], strict=True):
        assert least <= pause <= least * 1.5

    client.publish("acme", EVENT)
    assert (
        proxy.requests[-1].headers["Idempotency-Key"]
        != proxy.requests[0].headers["Idempotency-Key"]
    )


def test_retry_after_is_honoured(connect, proxy, pauses):
    proxy.answers = [
        (429, {"Retry-After": value}, "") for value in ("7", "30", "soon")
    ] + [ACCEPTED]
    connect(proxy.url).publish("acme", EVENT)
    assert [int(pause) for pause in pauses] == [7, 30, 1]


def test_a_wait_past_the_bound_is_left_to_the_caller(connect, proxy, pauses):
    in_an_hour = formatdate(time.time() + 3600, usegmt=True)
    for value, least, most in [("31", 31, 31), (in_an_hour, 3000, 3600)]:
        proxy.answers = [(429, {"Retry-After": value}, "")]
        with pytest.raises(ulak.APIError) as caught:
            connect(proxy.url).publish("acme", EVENT)
        assert least <= caught.value.retry_after <= most
    assert pauses == []


@pytest.mark.parametrize(
    ("status", "text"),
    [(200, '{"status":"ok"}'), (200, '{"data":[]}'), (200, '{"data":[{}]}'), (204, "")],
)
def test_another_services_success_is_no_receipt(connect, proxy, status, text):
    proxy.answers = [(status, {}, text)]
    client = connect(proxy.url)
    with pytest.raises(ulak.APIError, match="not Ulak's"):
        client.publish("acme", EVENT)
    with pytest.raises(ulak.APIError, match="not Ulak's"):
        client.publish_batch([ulak.BatchEvent("acme", EVENT)])


def test_the_last_error_has_the_key(connect, proxy, pauses):
    proxy.answers = [None]
    with pytest.raises(ulak.TransportError) as caught:
        connect(proxy.url).publish_batch([ulak.BatchEvent("acme", EVENT)])
    assert [request.headers["Idempotency-Key"] for request in proxy.requests] == [
        caught.value.idempotency_key
    ] * 4


@pytest.mark.parametrize("answer", [None, (503, {}, "")])
def test_unsafe_calls_are_not_repeated(connect, proxy, pauses, answer):
    proxy.answers = [answer]
    client = connect(proxy.url)
    for method, argument in [
        ("create_endpoint", {}),
        ("rotate_secret", "e"),
        ("poll_endpoint", "e"),
        ("delete_endpoint", "e"),
    ]:
        with pytest.raises(ulak.UlakError):
            getattr(client, method)("acme", argument)
    assert len(proxy.requests) == 4


def test_a_silent_server_times_out(connect, proxy):
    release = threading.Event()
    proxy.answers = [lambda _: release.wait(60) and None]
    with pytest.raises(ulak.TransportError, match="Timeout"):
        connect(proxy.url, timeout=0.05, max_retries=0).get_backlog()
    release.set()


def test_a_waiting_poll_and_long_work_get_more_time():
    def echo(request):
        return httpx.Response(200, json=request.extensions["timeout"])

    with httpx.Client(transport=httpx.MockTransport(echo)) as http:
        client = ulak.Client("http://127.0.0.1", "the-token", http_client=http)
        assert client.get_backlog()["read"] == 30
        assert client.poll_endpoint("acme", "e", wait="1m")["read"] == 90
        assert client.erase_events("acme", tag="a")["read"] == 300
        client.close()
        assert not http.is_closed


@pytest.fixture
def pausing(proxy, monkeypatch):
    """Is set when a call is about to wait for half a minute."""
    proxy.answers = [(503, {"Retry-After": "30"}, "")]
    reached = threading.Event()
    monkeypatch.setattr(ulak._calls.random, "uniform", lambda *_: reached.set() or 0)
    return reached


def test_closing_ends_the_wait(proxy, pausing):
    with ThreadPoolExecutor() as pool, ulak.Client(proxy.url, "the-token") as client:
        call = pool.submit(client.publish, "acme", EVENT)
        assert pausing.wait(60)
    assert (call.exception().status, len(proxy.requests)) == (503, 1)


def test_canceling_ends_the_wait(proxy, pausing):
    async def cancel():
        async with ulak.AsyncClient(proxy.url, "the-token") as client:
            call = asyncio.create_task(client.publish("acme", EVENT))
            assert await asyncio.to_thread(pausing.wait, 60)
            call.cancel()
            await call

    with pytest.raises(asyncio.CancelledError):
        asyncio.run(cancel())
    assert len(proxy.requests) == 1


@pytest.mark.parametrize("status", [200, 307, 403, 500])
def test_a_proxys_page_is_an_error_without_the_token(connect, proxy, status):
    def page(request):
        return (
            status,
            {"Location": f"{proxy.url}/login"},
            f"<html>{request.headers['Authorization']}</html>",
        )

    proxy.answers = [page]
    with pytest.raises(ulak.APIError) as caught:
        connect(proxy.url).publish("acme", EVENT)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.status, error.code, len(proxy.requests)) == (status, "", 1)
    assert ("/login" if status == 307 else "<html>Bearer [token]") in str(error)


def test_a_given_http_client_follows_no_redirect(proxy):
    proxy.answers = [(307, {"Location": "/elsewhere"}, "")]
    with httpx.Client(follow_redirects=True) as http, pytest.raises(ulak.APIError):
        ulak.Client(proxy.url, "the-token", http_client=http).get_backlog()
    assert len(proxy.requests) == 1


@pytest.mark.parametrize(
    ("url", "token"),
    [
        ("s3cret", "http://127.0.0.1"),
        ("http://me:s3cret@127.0.0.1", "t"),
        ("http://127.0.0.1", "s3cret\nmore"),
        ("http://127.0.0.1", None),
    ],
)
def test_bad_settings_are_refused_and_not_shown(url, token):
    with pytest.raises(ValueError, match="must") as caught:
        ulak.Client(url, token)
    assert "s3cret" not in "".join(traceback.format_exception(caught.value))


def test_a_printed_client_has_no_token():
    with ulak.Client("http://127.0.0.1", "s3cret") as client:
        assert "s3cret" not in f"{client!r} {vars(client)}"


@pytest.mark.parametrize("base", ["/hooks", "/hooks/", "/hooks/api/v1/ "])
def test_urls_and_tokens_work_as_people_paste_them(connect, proxy, base):
    proxy.answers = [(200, {}, "{}")]
    connect(proxy.url + base, "the-token\r\n").get_event_type("orders/create?")
    assert proxy.requests[0].path == "/hooks/api/v1/event-types/orders%2Fcreate%3F"
    assert proxy.requests[0].headers["Authorization"] == "Bearer the-token"


@pytest.mark.parametrize("endpoint", ["", "..", None])
def test_an_id_cannot_name_another_route(proxy, endpoint):
    with (
        ulak.Client(proxy.url, "the-token") as client,
        pytest.raises((TypeError, ValueError), match=r"^id "),
    ):
        client.delete_endpoint("acme", endpoint)


def test_paging_goes_on_after_an_empty_page(connect, proxy):
    pages = [
        '{"data":[{"id":"a"}],"nextCursor":"1"}',
        '{"data":[],"nextCursor":"2"}',
        '{"data":[{"id":"b"}],"nextCursor":null}',
    ]
    proxy.answers = [(200, {}, page) for page in pages]
    events = connect(proxy.url).iter_events("acme", q="x")
    assert (next(events), len(proxy.requests)) == ({"id": "a"}, 1)
    assert list(events) == [{"id": "b"}]
    assert proxy.requests[2].path.partition("?")[2] in ("cursor=2&q=x", "q=x&cursor=2")


def test_data_takes_usual_types(proxy):
    proxy.answers = [ACCEPTED]
    data = [
        Decimal("1.10"),
        datetime(2026, 1, 2, tzinfo=timezone.utc),
        date(2026, 1, 2),
        UUID(int=1),
        {7: ("ğ\n", True, 0.1)},
    ]
    with ulak.Client(proxy.url, "the-token") as client:
        client.publish("acme", {"type": "a", "data": data})
    assert proxy.requests[0].body.decode() == (
        '{"type":"a","data":[1.10,"2026-01-02T00:00:00+00:00","2026-01-02",'
        '"00000000-0000-0000-0000-000000000001",{"7":["ğ\\n",true,0.1]}]}'
    )


@pytest.mark.parametrize(
    ("event", "options", "message"),
    [
        ({"type": "a", "data": {"n": [float("nan")]}}, {}, r"data.n\[0\] is nan"),
        ({"type": "a", "data": Decimal("-Infinity")}, {}, "data is -Infinity"),
        (
            {"type": "a", "data": {"at": datetime.fromisoformat("2026-01-02")}},
            {},
            "data.at is a naive datetime",
        ),
        ({"type": "a", "data": {"ids": {1}}}, {}, "data.ids is of type set"),
        ({**EVENT, "tags": ["a"]}, {}, "keyword argument"),
        (
            EVENT,
            {"deliver_at": datetime.fromisoformat("2026-01-02")},
            "deliverAt is a naive datetime",
        ),
        (EVENT, {"tag": ["a"]}, "no option tag"),
        (EVENT, {"idempotency_key": ""}, "Idempotency-Key must"),
    ],
)
def test_bad_events_are_refused_by_name(proxy, event, options, message):
    with (
        ulak.Client(proxy.url, "the-token") as client,
        pytest.raises((TypeError, ValueError), match=message),
    ):
        client.publish("acme", event, **options)
    assert proxy.requests == []
