"""Spreads work that releases the GIL, such as decoding and hashing, over the usable cores."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

from espalier_edge.hardware import usable_cores


def thread_map[Item, Result](
    work: Callable[[Item], Result], items: Iterable[Item], threads: int = 0
) -> Iterator[Result]:
    """Results in order. Unlike `Executor.map` it runs only a little ahead, so memory stays bounded."""
    threads = threads or usable_cores()
    pending: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > 4 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
