"""The verifier, on requests that Ulak has sent."""

import base64
import hmac
import json
import sys
import time
from decimal import Decimal
from email.message import Message
from pathlib import Path

import httpx
import pytest
from conftest import provided

import ulak
from ulak._profiles import PROFILES

BARE = ("svix", "svix-ed25519", "stripe", "github")
SECRET = "whsec_" + base64.b64encode(b"a key for the tests").decode()
BODY = b'{"type":"order.paid","data":{"total":1.10}}'


def signed(body=BODY):
    now = str(int(time.time()))
    signature = base64.b64encode(
        hmac.digest(b"a key for the tests", f"evt.{now}.".encode() + body, "sha256")
    )
    return {
        "webhook-id": "evt",
        "webhook-timestamp": now,
        "webhook-signature": f"v1,{signature.decode()}",
    }


def reason(verifier, headers, body):
    try:
        verifier.verify_all(headers, body)
    except ulak.VerificationError as error:
        return error.reason
    return None


@pytest.mark.parametrize("kind", ["single", "rotation", "batch"])
@pytest.mark.parametrize("profile", PROFILES)
def test_what_ulak_sends(profile, kind, monkeypatch):
    captured = json.loads(Path(provided("ULAK_TEST_WEBHOOKS")).read_bytes())
    assert {request["profile"] for request in captured} == set(PROFILES)
    [request] = [
        one for one in captured if (one["profile"], one["kind"]) == (profile, kind)
    ]
    [stranger, *_] = [
        one["secrets"][0]
        for one in captured
        if one["profile"] == profile and one is not request
    ]
    headers, body = request["headers"], request["body"].encode()
    monkeypatch.setattr(time, "time", lambda: request["receivedAt"])

    for secret in request["secrets"]:
        verifier = ulak.Verifier([stranger, secret], profile=profile)
        for webhook, sent in zip(
            verifier.verify_all(headers, body), request["events"], strict=True
        ):
            has_type = kind == "batch" or profile not in BARE
            has_id = kind == "batch" or profile not in ("stripe", "github")
            assert webhook.event == {
                "type": sent["type"] if has_type else "",
                "data": json.loads(sent["data"]),
            }
            assert webhook.id == (sent["id"] if has_id else None)
            assert webhook.tenant_id == (
                "captured"
                if profile in ("2people", "cloudevents", "hummytummy")
                else None
            )
            assert (webhook.occurred_at is None) == (profile in (*BARE, "hummytummy"))
            assert (webhook.sequence is not None) == (
                profile in ("simple", "timestamped")
            )

    if kind == "batch":
        with pytest.raises(ulak.UlakError, match="call verify_all"):
            verifier.verify(headers, body)
    assert reason(verifier, headers, body + b" ") == "mismatch"
    assert reason(verifier, {}, body) == "missing_header"
    assert (
        reason(verifier, dict.fromkeys(headers, "t=1,v1=ğ"), body) == "malformed_header"
    )
    assert reason(ulak.Verifier(stranger, profile=profile), headers, body) == "mismatch"
    for shift in (-3600, 3600):
        monkeypatch.setattr(
            time, "time", lambda shift=shift: request["receivedAt"] + shift
        )
        assert reason(verifier, headers, body) == (
            "stale_timestamp" if request["signsTime"] else None
        )


def as_message(headers):
    message = Message()
    for name, value in headers.items():
        message[name.title()] = value
    return message


@pytest.mark.parametrize(
    "shape",
    [
        httpx.Headers,
        as_message,
        lambda headers: {name.upper(): [value] for name, value in headers.items()},
        lambda headers: [
            (name.encode(), value.encode()) for name, value in headers.items()
        ],
        lambda headers: (
            {"wsgi.version": (1, 0)}
            | {
                "HTTP_" + name.upper().replace("-", "_"): value
                for name, value in headers.items()
            }
        ),
    ],
)
def test_headers_of_any_framework(shape):
    assert ulak.Verifier(SECRET).verify(shape(signed()), memoryview(BODY)).id == "evt"


def test_a_parsed_body_is_refused():
    with pytest.raises(TypeError, match="raw bytes as they arrived, not dict"):
        ulak.Verifier(SECRET).verify(signed(), json.loads(BODY))


def test_secrets_work_as_people_save_them():
    for secrets in (
        SECRET + "\r\n",
        SECRET.removeprefix("whsec_").rstrip("="),
        [None, "", SECRET],
    ):
        assert (
            ulak.Verifier(secrets, profile=" Standard ").verify(signed(), BODY).id
            == "evt"
        )


@pytest.mark.parametrize(
    "secrets", [None, "", " \n", [], "whsec_", "whsec_!s3cret", "whpk_s3cret"]
)
def test_unusable_secrets_are_refused_and_not_shown(secrets):
    with pytest.raises(ValueError, match="secret") as caught:
        ulak.Verifier(secrets)
    assert "s3cret" not in str(caught.value)


def test_ed25519_names_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "cryptography.exceptions", None)
    with pytest.raises(ImportError, match=r"ulak\[ed25519\]"):
        ulak.Verifier("whpk_x", profile="standard-ed25519")


def test_an_event_cannot_pass_as_a_batch():
    body = b'{"events":[{"id":"inner","type":"order.paid","payload":{}}]}'
    [webhook] = ulak.Verifier(SECRET).verify_all(
        signed(body) | {"Ulak-Batch": "1"}, body
    )
    assert webhook.id == "evt"


@pytest.mark.parametrize(
    "header",
    [{"webhook-timestamp": "9" * 5000}, {"webhook-signature": "v1,AAAA " * 33}],
)
def test_oversized_headers_are_malformed(header):
    assert reason(ulak.Verifier(SECRET), signed() | header, BODY) == "malformed_header"


def test_a_body_need_not_be_json():
    assert (
        ulak.Verifier(SECRET).verify(signed(b"\xff a=1"), b"\xff a=1").payload is None
    )


def test_fractions_can_all_be_decimals():
    webhook = ulak.Verifier(SECRET, parse_float=Decimal).verify(signed(), BODY)
    assert str(webhook.event["data"]["total"]) == "1.10"


def test_no_number_is_too_large():
    body = b'{"type":"a","data":[%s,1e400,1e99999999999999999999]}' % (b"9" * 5000)
    assert ulak.Verifier(SECRET).verify(signed(body), body).event["data"] == [
        10**5000 - 1,
        10**400,
        float("inf"),
    ]
