"""Keeps one broken TLS connection from breaking all others of a Dask scheduler, client or worker.

With OpenSSL 3.4 or later, Python leaves a broken pipe in its thread's queue of OpenSSL errors, and reports it again for
every other connection (https://github.com/python/cpython/issues/148594). A worker that leaves would so end the run.
"""

import functools
import ssl

from tornado.iostream import SSLIOStream


@functools.cache
def isolate_failures() -> None:
    """From now on, this process empties the queue whenever tornado closes a connection, as it does after any error."""
    close = SSLIOStream.close_fd
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False

    def close_and_forget(self: SSLIOStream) -> None:
        close(self)
        context.wrap_bio(ssl.MemoryBIO(), ssl.MemoryBIO())  # Python empties it only for a new connection

    SSLIOStream.close_fd = close_and_forget  # type: ignore[method-assign, assignment]
