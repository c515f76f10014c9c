"""The form in which _profiles.py describes how a profile signs."""

from collections.abc import Mapping
from typing import NamedTuple


class Header(NamedTuple):
    name: str
    pattern: str  # a regular expression with a group for each value
    values: tuple[str, ...]


class Recipe(NamedTuple):
    """Values go by the names of their placeholders, such as `sent-at.unix`."""

    headers: list[Header]  # that hold the signature and the signed values
    content: tuple[
        str, ...
    ]  # what is signed: values, and literal text between them, starting with text
    algorithm: str  # ed25519, or the hash of an HMAC
    encoding: str
    prefix: str  # of each signature
    separator: str  # empty if there is room for only one
    key_prefix: str
    key_encoding: str  # empty if the key is the secret's own text
    envelope: Mapping[
        str, str
    ]  # the body's key for each value; empty if the body is the bare data
