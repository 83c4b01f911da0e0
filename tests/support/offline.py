"""Watching a program's system calls in a network namespace that has nothing in it.

An audit hook sees only Python's sockets, and the libraries that call home are native ones.
"""

import re
import shutil
import sys

import pytest

needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="strace and unshare are Linux's")


def watched(log):
    """What to put before a command. All its processes and threads are followed."""
    namespace = [shutil.which("unshare"), "--map-current-user", "--net"]
    calls = "trace=connect,sendto,sendmsg,sendmmsg"
    return [*namespace, shutil.which("strace"), "--seccomp-bpf", "-f", "-e", calls, "-o", str(log)]


def connections(log):
    """Every attempt to reach an address, a name server's included."""
    traced = log.read_text(errors="replace")
    assert "+++ exited with" in traced
    return re.findall(r".*sa_family=AF_INET.*", traced)
