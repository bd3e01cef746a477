"""What a terminal shows during a run."""

import os
import pty
import subprocess
import sys

import pytest
from shared.example import STUDY, study_file

pytestmark = pytest.mark.slow


def test_terminal_gets_a_bar_with_the_time_left(example):
    ours, theirs = pty.openpty()
    arguments = ["-m", "tmvacv", "run", study_file(example, STUDY.replace("010", "300")), "-o", "run", "--no-report"]
    with subprocess.Popen([sys.executable, *arguments], stderr=theirs, env=os.environ | {"TERM": "xterm"}) as process:
        os.close(theirs)
        screen = b""
        while process.poll() is None:
            try:
                screen += os.read(ours, 4096)
            except OSError:
                break
    assert process.returncode == 0 and b"s left" in screen and b"\r\x1b[" in screen
