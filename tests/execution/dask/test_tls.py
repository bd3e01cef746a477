"""The certificate, the choice of protocol, and encrypted connections."""

import asyncio
import socket
import ssl
import time

import dask.config
import pytest
from shared.ports import trusting
from tornado.iostream import IOStream, StreamClosedError

from tmvacv.execution.dask import connections, tls


def test_a_lost_peer_breaks_no_other_connection(certificate_and_key):
    async def pair():
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(*certificate_and_key)
        near, far = map(IOStream, socket.socketpair())
        return await asyncio.gather(near.start_tls(True, context), far.start_tls(False, trusting()))

    async def talk():
        (to_lost, lost), (to_other, other) = await pair(), await pair()
        lost.close()
        with pytest.raises(StreamClosedError):
            await to_lost.write(b"are you there?")
        answer = to_other.read_bytes(4)
        await other.write(b"here")
        return await answer

    connections.isolate_failures()
    assert asyncio.run(talk()) == b"here"


def test_the_certificate_is_valid_on_a_node_whose_clock_is_behind(certificate_and_key):
    (certificate,) = ssl.create_default_context(cafile=certificate_and_key[0]).get_ca_certs()
    assert ssl.cert_time_to_seconds(certificate["notBefore"]) < time.time() - 3600


@pytest.mark.parametrize(
    ("scheduler", "worker", "comm", "left"),
    [
        ({"port": 8786, "contact_address": "login:8786"}, ["--worker-port", "10000:10100"], {}, False),
        ({}, [], {"tls.scheduler.cert": "for-another-cluster.pem"}, False),
        ({"protocol": "tls://"}, [], {}, False),
        ({"protocol": "tls://"}, [], {"tls.scheduler.cert": "mine.pem"}, True),
        ({"security": {"tls_ca_file": "mine.pem"}}, [], {}, True),
        ({"protocol": "tcp://"}, [], {}, True),
        ({"contact_address": "tcp://login:8786"}, [], {}, True),
        ({}, ["--protocol", "tcp"], {}, True),
        ({}, ["--listen-address=tcp://0.0.0.0:8786"], {}, True),
        ({}, [], {"default-scheme": "ucx"}, True),
    ],
)
def test_a_protocol_that_the_user_names_is_kept(scheduler, worker, comm, left):
    with dask.config.set({f"distributed.comm.{key}": value for key, value in comm.items()}):
        assert tls.is_left_to_the_user(scheduler, worker) == left
