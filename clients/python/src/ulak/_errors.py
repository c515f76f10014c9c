"""What the package raises, beside TypeError and ValueError for a wrong argument.

Every argument but the message has a default, so that an error survives pickling, as between a task queue's processes.
"""

from typing import Literal


class UlakError(Exception):
    """The base of the package's errors."""

    idempotency_key: str | None = None
    """Of a publish that failed. It may have been stored all the same: repeat it with this key."""


class TransportError(UlakError):
    """No answer came. The cause is the error of httpx."""


class APIError(UlakError):
    """The answer was no success.

    `code` is stable, and empty if the answer was not Ulak's, such as a proxy's page. `detail` is for people, `field`
    names the input at fault, and `retry_after` is in seconds.
    """

    def __init__(
        self,
        detail: str,
        *,
        status: int = 0,
        code: str = "",
        field: str | None = None,
        retry_after: float | None = None,
    ) -> None:
        super().__init__(detail)
        self.detail = detail
        self.status = status
        self.code = code
        self.field = field
        self.retry_after = retry_after

    def __str__(self) -> str:
        return f"{self.status} {self.code}".rstrip() + f": {self.detail}"


Reason = Literal["missing_header", "malformed_header", "mismatch", "stale_timestamp"]


class VerificationError(UlakError):
    """A webhook was refused. Answer it with 401."""

    def __init__(self, message: str, *, reason: Reason = "mismatch") -> None:
        super().__init__(message)
        self.reason = reason
