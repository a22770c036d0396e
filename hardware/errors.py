"""The exceptions that every driver raises, each with a cause and a remedy."""

from collections.abc import Iterator
from contextlib import contextmanager


class DeviceError(Exception):
    """A fault of the "camera", "display", "buttons" or "buzzer", or of the "power" switch, and what to do about it."""

    def __init__(self, device: str, cause: str, remedy: str) -> None:
        super().__init__(device, cause, remedy)
        self.device = device
        self.cause = " ".join(cause.split())
        self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.device}: {self.cause}; {self.remedy}"


class RestartNeeded(DeviceError):
    """A driver hangs inside its library. Reopening cannot help: only a new process gets the device back."""


@contextmanager
def reported_as(device: str, cause: str, remedy: str) -> Iterator[None]:
    """Turn any exception in the block into a DeviceError. The device libraries have no common base exception."""
    try:
        yield
    except DeviceError:
        raise
    except Exception as error:
        raise DeviceError(device, f"{cause} ({str(error) or type(error).__name__})", remedy) from error
