"""The tests that need Ulak get it from e2e/clients in the repository, and are skipped without it."""

import asyncio
import inspect
import os
import threading
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from uuid import uuid4

import pytest

import ulak


def provided(name):
    return os.environ.get(name) or pytest.skip(f"{name} is not set")


class Blocking:
    """An AsyncClient that is called like a Client, so that each test covers both."""

    def __init__(self, client):
        self.client = client
        self.loop = asyncio.new_event_loop()

    def __getattr__(self, name):
        def call(*args, **kwargs):
            result = getattr(self.client, name)(*args, **kwargs)
            return (
                self.each(result)
                if inspect.isasyncgen(result)
                else self.loop.run_until_complete(result)
            )

        return call

    def each(self, items):
        while item := self.loop.run_until_complete(anext(items, None)):
            yield item

    def close(self):
        self.loop.run_until_complete(self.client.aclose())
        self.loop.run_until_complete(self.loop.shutdown_asyncgens())
        self.loop.close()


@pytest.fixture(params=["sync", "async"])
def connect(request):
    clients = []

    def connect(url, token="the-token", **options):
        if request.param == "sync":
            clients.append(ulak.Client(url, token, **options))
        else:
            clients.append(Blocking(ulak.AsyncClient(url, token, **options)))
        return clients[-1]

    yield connect
    for client in clients:
        client.close()


@pytest.fixture
def client(connect):
    return connect(provided("ULAK_TEST_URL"), provided("ULAK_TEST_TOKEN"))


@pytest.fixture
def tenant():
    return f"idp|{uuid4().hex}+1"


@dataclass
class Request:
    path: str
    headers: Message
    body: bytes


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.path, self.headers, body)
        self.server.requests.append(request)
        answers = self.server.answers
        answer = answers.pop(0) if len(answers) > 1 else answers[0]
        if callable(answer):
            answer = answer(request)
        if answer is None:
            return
        status, headers, text = answer
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text.encode())

    do_GET = do_POST = do_DELETE = answer

    def log_message(self, *_):
        pass


@pytest.fixture
def proxy():
    """Gives its answers in turn, and then repeats the last. Each is (status, headers, text), None to hang up, or a
    function of the request that returns either."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.requests = []
        server.answers = []
        threading.Thread(target=server.serve_forever, args=[0.005]).start()
        yield server
        server.shutdown()


@pytest.fixture
def pauses(monkeypatch):
    """Records the pauses before retries, in place of waiting them out."""
    recorded = []
    pause_after = ulak._calls.Exchange.pause_after

    def record(exchange, outcome):
        pause = pause_after(exchange, outcome)
        if pause is None:
            return None
        recorded.append(pause)
        return 0

    monkeypatch.setattr(ulak._calls.Exchange, "pause_after", record)
    return recorded
