"""Publish events to Ulak, manage it, and verify the webhooks that it sends."""

from . import models
from ._client import AsyncClient, Client
from ._errors import APIError, TransportError, UlakError, VerificationError
from ._events import BatchEvent, PublishOptions
from ._outbox import AsyncOutbox, Outbox, OutboxOptions
from ._verifier import AnyEvent, Verifier, Webhook

__all__ = [
    "APIError",
    "AnyEvent",
    "AsyncClient",
    "AsyncOutbox",
    "BatchEvent",
    "Client",
    "Outbox",
    "OutboxOptions",
    "PublishOptions",
    "TransportError",
    "UlakError",
    "VerificationError",
    "Verifier",
    "Webhook",
    "models",
]
