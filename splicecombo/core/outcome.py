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

    def rank(record: logging.LogRecord) -> tuple[bool, bool, int]:
        return (
            record.levelno < logging.ERROR,
            record.name != outcome.name,
            -record.levelno,
        )

    with holding(log) as records:
        try:
            yield
        finally:
            records.sort(key=rank)


@contextmanager
def holding(log: logging.Logger) -> Iterator[list[logging.LogRecord]]:
    """Keep a logger's messages in a list, and pass on what is in it at the end."""
    before, held = (log.handlers, log.propagate), BufferingHandler(sys.maxsize)
    log.handlers, log.propagate = [held], False
    try:
        yield held.buffer
    finally:
        log.handlers, log.propagate = before
        for record in held.buffer:
            log.callHandlers(record)
