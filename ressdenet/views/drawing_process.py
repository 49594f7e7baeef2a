"""Exporting in another process, for a server: matplotlib holds the GIL, for which every prediction would wait.

The process reads its work from a pipe. So it ends when its parent does, however that ends, which a pool's workers do
not; and it imports neither the parent's main script nor PyTorch.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from importlib import import_module

from ..files import PACKAGE
from ..prediction import Prediction
from .export import as_bytes


class DrawingProcess:
    """One process, whichever threads call. It starts on first use, and again after a crash."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.RLock()

    def start(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._process is None or self._process.poll() is not None:
                command = [sys.executable, "-m", __name__]
                self._process = subprocess.Popen(
                    command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=PACKAGE.parent
                )
            return self._process

    def as_bytes(self, prediction: Prediction, kind: str, language: str) -> bytes:
        with self._lock:
            process = self.start()
            assert process.stdin
            assert process.stdout
            try:
                pickle.dump((prediction, kind, language), process.stdin)
                process.stdin.flush()
                return pickle.load(process.stdout)
            except BaseException:  # half a message may be left in a pipe
                process.kill()
                process.wait()
                raise


def _work() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # nothing that a library prints may get among the answers
    import_module(".slide", __package__)
    with suppress(EOFError, BrokenPipeError), answers:
        while True:
            pickle.dump(as_bytes(*pickle.load(sys.stdin.buffer)), answers)
            answers.flush()


if __name__ == "__main__":
    _work()
