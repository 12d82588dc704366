"""Put a command's outcome before its notes, since Galaxy shows only the start."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from logging.handlers import BufferingHandler

outcome = logging.getLogger("splicecombo.outcome")
"""The logger for what a command found, as against how it got there."""


@contextmanager
def outcome_first(log: logging.Logger) -> Iterator[None]:
    """Hold a logger's messages, then give failures, the outcome, warnings and notes."""

    def rank(record: logging.LogRecord) -> int:
        return -(logging.ERROR - 1 if record.name == outcome.name else record.levelno)

    handlers, held = log.handlers, BufferingHandler(sys.maxsize)
    log.handlers = [held]
    try:
        yield
    finally:
        log.handlers = handlers
        for record in sorted(held.buffer, key=rank):
            for handler in handlers:
                handler.handle(record)
