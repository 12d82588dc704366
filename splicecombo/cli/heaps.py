"""Spare a command its page faults, by working with glibc's malloc.

Under another allocator these do nothing useful, and no harm.
"""

from threading import Thread

_BATCH_BYTES = 24 << 20
"""About what a thread needs to scan a batch."""


def keep_freed_memory() -> None:
    """Have a batch reuse the last one's memory, which would go back to the system."""
    # Freeing a block this large raises M_MMAP_THRESHOLD above it (see mallopt(3)).
    bytes(_BATCH_BYTES * 5 // 4)


def prefault_heaps() -> None:
    """Map two threads' memory on a second core, while this thread imports libraries.

    One block is in this thread's heap. The other is in a short-lived thread's, and
    the next thread to start inherits that.
    """
    from ctypes import c_char_p, memset

    def touch(callers_block: bytes) -> None:
        # These zeros take no pages until written, and memset writes without the GIL.
        for block in (callers_block, bytes(_BATCH_BYTES)):
            memset(c_char_p(block), 0, len(block))

    Thread(target=touch, args=[bytes(_BATCH_BYTES)]).start()
