"""The two clients. They differ only in how they send and wait."""

import asyncio
import threading
from collections.abc import AsyncIterator, Iterable, Iterator
from typing import Any, Generic, TypeVar

import httpx
from typing_extensions import Self, Unpack

from . import _json, models
from ._calls import Answer, Call, Exchange, Settings, clean_token, clean_url
from ._events import BatchEvent, EventT, PublishOptions, batch_call, publish_call
from ._operations import AsyncOperations, Operations

_HTTP = TypeVar("_HTTP", httpx.Client, httpx.AsyncClient)


class _Configured(Generic[_HTTP]):
    _http_type: type[_HTTP]

    def __init__(
        self,
        url: str,
        token: str,
        *,
        timeout: float | None = None,
        max_retries: int = 3,
        parse_float: _json.ParseFloat = _json.exact_number,
        http_client: _HTTP | None = None,
    ) -> None:
        """Make a client, without connecting yet.

        Args:
            url: Where Ulak is, such as `http://127.0.0.1:8470`. It may have a path.
            token: The admin key, an API key or a JWT.
            timeout: The seconds that connecting, or any read or write, may take: by default 30, or 300 for long work
                such as an import. A waiting poll gets a minute more.
            max_retries: How often a call that is safe to repeat is repeated. A Retry-After of over 30 s ends it.
            parse_float: Reads the fractions in answers, such as `Decimal`. The default gives a float unless that
                would change the digits.
            http_client: Your own, as for a private authority or a proxy. It is yours to close.
        """
        if not (timeout is None or timeout > 0) or max_retries < 0:
            raise ValueError(
                "timeout must be positive, and max_retries cannot be negative"
            )
        self._settings = Settings(
            clean_url(url),
            clean_token(token),
            timeout,
            max_retries,
            parse_float,
        )
        self._owns_http = http_client is None
        self._http: _HTTP = http_client or self._http_type()
        self._closed = threading.Event()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._settings.url!r})"


class Client(_Configured[httpx.Client], Operations, Generic[EventT]):
    """Calls Ulak's API. Threads can share one. `Client[Event]` publishes only the catalog's events."""

    _http_type = httpx.Client

    def publish(
        self, tenant: str, event: EventT, **options: Unpack[PublishOptions]
    ) -> models.Receipt:
        """Publish `{"type": ..., "data": ...}`. Retries share an idempotency key, and so make no second event."""
        return self._send(publish_call(tenant, event, options))

    def publish_batch(
        self,
        events: Iterable[BatchEvent[EventT]],
        *,
        idempotency_key: str | None = None,
    ) -> list[models.Receipt]:
        """Publish all of the events or none, and return their receipts in order."""
        return self._send(batch_call(events, idempotency_key))["data"]

    def close(self) -> None:
        """Close the connections. A call that waits for a retry in another thread raises its last error."""
        self._closed.set()
        if self._owns_http:
            self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _send(self, call: Call[Answer]) -> Answer:
        exchange = Exchange(self._settings, self._http, call)
        outcome: httpx.Response | httpx.RequestError
        while True:
            try:
                outcome = self._http.send(
                    exchange.request, auth=None, follow_redirects=False
                )
            except httpx.RequestError as error:
                outcome = error
            pause = exchange.pause_after(outcome)
            if pause is None or self._closed.wait(pause):
                return exchange.result(outcome)

    def _items(self, call: Call[Any] | None) -> Iterator[Any]:
        while call:
            page = self._send(call)
            call = call.after(page)
            yield from page["data"]


class AsyncClient(_Configured[httpx.AsyncClient], AsyncOperations, Generic[EventT]):
    """`Client` for asyncio. Canceling a task ends its call and the retries."""

    _http_type = httpx.AsyncClient

    async def publish(
        self, tenant: str, event: EventT, **options: Unpack[PublishOptions]
    ) -> models.Receipt:
        """Publish `{"type": ..., "data": ...}`. Retries share an idempotency key, and so make no second event."""
        return await self._send(publish_call(tenant, event, options))

    async def publish_batch(
        self,
        events: Iterable[BatchEvent[EventT]],
        *,
        idempotency_key: str | None = None,
    ) -> list[models.Receipt]:
        """Publish all of the events or none, and return their receipts in order."""
        return (await self._send(batch_call(events, idempotency_key)))["data"]

    async def aclose(self) -> None:
        """Close the connections."""
        self._closed.set()
        if self._owns_http:
            await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def _send(self, call: Call[Answer]) -> Answer:
        exchange = Exchange(self._settings, self._http, call)
        outcome: httpx.Response | httpx.RequestError
        while True:
            try:
                outcome = await self._http.send(
                    exchange.request, auth=None, follow_redirects=False
                )
            except httpx.RequestError as error:
                outcome = error
            pause = exchange.pause_after(outcome)
            if pause is not None:
                await asyncio.sleep(pause)
            if pause is None or self._closed.is_set():
                return exchange.result(outcome)

    async def _items(self, call: Call[Any] | None) -> AsyncIterator[Any]:
        while call:
            page = await self._send(call)
            call = call.after(page)
            for item in page["data"]:
                yield item
