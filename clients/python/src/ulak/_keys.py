"""Secrets, turned into functions that check signatures."""

import base64
import hmac
from collections.abc import Callable

from ._recipe import Recipe

Check = Callable[[bytes, list[bytes]], bool]
"""Reports whether any of the signatures is right for the content."""

_PRIVATE_PREFIX = "whsk_"
_PUBLIC_PREFIX = "whpk_"
_ED25519_BYTES = 32


def decode(text: str, encoding: str) -> bytes:
    """Return no bytes for text that is not in the encoding. Padding is optional."""
    unpadded = text.rstrip("=")
    try:
        if encoding == "hex":
            return bytes.fromhex(text)
        alphabet = b"-_" if encoding == "base64url" else None
        return base64.b64decode(
            unpadded + "=" * (-len(unpadded) % 4), alphabet, validate=True
        )
    except ValueError:
        return b""


def check_with(secret: str, recipe: Recipe) -> Check | None:
    """Return None for a secret that does not fit the recipe."""
    if recipe.algorithm == "ed25519":
        return _ed25519_check(secret)
    key = (
        decode(secret.removeprefix(recipe.key_prefix), recipe.key_encoding)
        if recipe.key_encoding
        else secret.encode()
    )

    def check(content: bytes, signatures: list[bytes]) -> bool:
        expected = hmac.digest(key, content, recipe.algorithm)
        return any(hmac.compare_digest(expected, signature) for signature in signatures)

    return check if key else None


def _ed25519_check(secret: str) -> Check | None:
    try:
        from cryptography.exceptions import InvalidSignature
        from cryptography.hazmat.primitives.asymmetric.ed25519 import (
            Ed25519PrivateKey,
            Ed25519PublicKey,
        )
    except ImportError as error:
        raise ImportError(
            "Ed25519 signatures need cryptography: pip install 'ulak[ed25519]'"
        ) from error

    is_public = secret.startswith(_PUBLIC_PREFIX)
    raw = decode(
        secret.removeprefix(_PUBLIC_PREFIX if is_public else _PRIVATE_PREFIX), "base64"
    )
    if is_public and len(raw) == _ED25519_BYTES:
        key = Ed25519PublicKey.from_public_bytes(raw)
    elif not is_public and len(raw) in (_ED25519_BYTES, 2 * _ED25519_BYTES):
        key = Ed25519PrivateKey.from_private_bytes(raw[:_ED25519_BYTES]).public_key()
    else:
        return None

    def is_right(content: bytes, signature: bytes) -> bool:
        try:
            key.verify(signature, content)
        except InvalidSignature:
            return False
        return True

    return lambda content, signatures: any(
        is_right(content, signature) for signature in signatures
    )
