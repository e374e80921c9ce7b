"""Fetch a file from the first of several hosts that delivers it intact, preferring prompt ones."""

import io
import threading
import time
from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")

PATIENCE = 20.0  # seconds over which a host's speed is judged
LEAST_SPEED = 200_000  # bytes a second: CIFAR-10 in a quarter of an hour
CRAWL = 1_000  # bytes a second, below which a host counts as stalled


class _TooSlow(OSError):
    def __init__(self, speed: float) -> None:
        super().__init__(f"too slow ({speed / 1000:.0f} kB/s)")
        self.speed = speed


def download(urls: Sequence[str], size: int, unpack: Callable[[bytes], T], progress: bool) -> T:
    """Return ``unpack(body)`` for the first body that ``unpack`` does not refuse.

    A slow host gives way to the next. If none is prompt, the slow part may be our own connection,
    so the slow hosts are asked again, the fastest first, and given all the time that they need.

    ``size`` is roughly the number of bytes to expect, and ``unpack`` raises ValueError on wrong
    content. Nothing is written to disk. The OSError at the end says how each source failed.
    """
    failures: dict[str, Exception] = {}
    for least_speed in LEAST_SPEED, CRAWL:
        for url in urls:
            try:
                return unpack(_body(url, size, least_speed, progress))
            except (OSError, ValueError) as error:
                failures[url] = error.with_traceback(None)  # which would hold on to the body
        speeds = {url: e.speed for url, e in failures.items() if isinstance(e, _TooSlow)}
        urls = sorted((url for url in speeds if speeds[url] >= CRAWL), key=lambda url: -speeds[url])
    raise OSError("\n".join(f"  {url}: {error}" for url, error in failures.items()))


def _body(url: str, size: int, least_speed: float, progress: bool) -> bytes:
    import pooch
    from tqdm.auto import tqdm

    # A timeout alone never ends a transfer that trickles, so this thread watches another.
    buffer = io.BytesIO()
    errors: list[Exception] = []

    def transfer() -> None:
        try:
            pooch.HTTPDownloader(chunk_size=4096, timeout=PATIENCE)(url, buffer, None)
        except Exception as error:
            errors.append(error)

    thread = threading.Thread(target=transfer, daemon=True)
    bar = tqdm(
        desc=url.rpartition("/")[2], total=size, unit="B", unit_scale=True, disable=not progress
    )
    with buffer, bar:  # closing the buffer ends an abandoned transfer at its next write
        thread.start()
        since, before = time.monotonic(), 0
        while thread.is_alive():
            thread.join(0.1)
            received, now = buffer.tell(), time.monotonic()
            bar.update(received - bar.n)
            if received > 2 * size:
                raise OSError("sent far more than the file holds")
            if now - since >= PATIENCE and thread.is_alive():
                if (speed := (received - before) / (now - since)) < least_speed:
                    raise _TooSlow(speed)
                since, before = now, received
        if errors:
            status = getattr(getattr(errors[0], "response", None), "status_code", None)
            raise OSError(f"HTTP error {status}" if status else type(errors[0]).__name__)
        return buffer.getvalue()
