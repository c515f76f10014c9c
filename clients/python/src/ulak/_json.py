"""JSON that keeps a number's digits. The standard encoder cannot write a Decimal as a number."""

import json
import math
from collections.abc import Callable, Mapping
from datetime import date, datetime
from decimal import Decimal, InvalidOperation
from enum import Enum
from typing import Any
from uuid import UUID

ParseFloat = Callable[[str], object]

_quote = json.JSONEncoder(ensure_ascii=False).encode


def encode(value: object, path: str) -> str:
    """Write value as JSON. An error names the part at fault, starting from path."""
    try:
        return _encode(value, path)
    except RecursionError:
        raise ValueError(f"{path} holds itself, or is nested too deeply") from None


def _encode(value: object, path: str) -> str:
    if isinstance(value, Enum):
        return _encode(value.value, path)
    if value is None or isinstance(value, str | bool | int):
        return _quote(value)
    if isinstance(value, float | Decimal):
        is_finite = (
            math.isfinite(value) if isinstance(value, float) else value.is_finite()
        )
        if not is_finite:
            raise ValueError(
                f"{path} is {value}, which JSON cannot hold; use None or a string"
            )
        return _quote(value) if isinstance(value, float) else str(value)
    if isinstance(value, datetime):
        return _quote(aware(value, path).isoformat())
    if isinstance(value, date | UUID):
        return _quote(str(value))
    if isinstance(value, Mapping):
        members = (
            f"{_key(key, path)}:{_encode(member, f'{path}.{key}')}"
            for key, member in value.items()
        )
        return "{" + ",".join(members) + "}"
    if isinstance(value, list | tuple):
        return (
            "["
            + ",".join(_encode(item, f"{path}[{i}]") for i, item in enumerate(value))
            + "]"
        )
    raise TypeError(
        f"{path} is of type {type(value).__name__}, which has no JSON form; use a dict, list, str or number"
    )


def _key(key: object, path: str) -> str:
    if not isinstance(key, str | int | UUID | date | Enum):
        raise TypeError(f"{path} has a key of type {type(key).__name__}; use a str")
    text = _encode(key, path)
    return text if text.startswith('"') else _quote(text)


def aware(moment: datetime, path: str) -> datetime:
    """Refuse a time without a zone, which may be local or UTC."""
    if moment.utcoffset() is None:
        raise ValueError(
            f"{path} is a naive datetime, which is ambiguous; give it a tzinfo, such as timezone.utc"
        )
    return moment


def exact_number(text: str) -> float | Decimal:
    """Read a fraction as a float, or as a Decimal if a float would change its digits."""
    number = float(text)
    try:
        exact = Decimal(text)
    except InvalidOperation:
        return number  # its exponent is past even a Decimal's
    return number if Decimal(repr(number)) == exact else exact


def _integer(text: str) -> int | Decimal:
    try:
        return int(text)
    except ValueError:
        return Decimal(text)  # int refuses thousands of digits


def decode(text: bytes, parse_float: ParseFloat) -> Any:
    return json.loads(text, parse_float=parse_float, parse_int=_integer)
