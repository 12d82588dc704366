"""The heap tuning does what it assumes of glibc, counted in page faults."""

import platform
import subprocess
import sys

import pytest

SCRIPT = """
import ctypes, os, resource, sys, threading, time
from splicecombo.cli import heaps

def count_faults():
    before = resource.getrusage(resource.RUSAGE_THREAD).ru_minflt
    bytearray(16 << 20)
    print(resource.getrusage(resource.RUSAGE_THREAD).ru_minflt - before)

PR_SET_THP_DISABLE = 41  # huge pages would hide the faults
ctypes.CDLL(None).prctl(PR_SET_THP_DISABLE, *map(ctypes.c_ulong, (1, 0, 0, 0)))
for step in sys.argv[1:]:
    getattr(heaps, step)()
while len(os.listdir("/proc/self/task")) > 1:  # `join` returns before a heap is free
    time.sleep(0.01)
count_faults()
count_faults()
threading.Thread(target=count_faults).start()
"""

pytestmark = pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="needs glibc")


def faults_after(*steps):
    """Count those of a first and a second block, and of a new thread's first."""
    command = [sys.executable, "-c", SCRIPT, *steps]
    return list(map(int, subprocess.check_output(command).split()))


def test_a_second_block_reuses_the_pages_of_the_first():
    assert faults_after("keep_freed_memory")[1] < faults_after()[1] / 4


def test_the_caller_and_the_next_thread_find_their_pages_mapped():
    caller, _, thread = faults_after("keep_freed_memory")
    ready_caller, _, ready_thread = faults_after("keep_freed_memory", "prefault_heaps")
    assert ready_caller < caller / 4
    assert ready_thread < thread / 4
