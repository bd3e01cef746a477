"""Tries the ports of a cluster that a test has started, with its key and without."""

import asyncio
import http.client
import json
import ssl

import distributed
import psutil
import pytest
from distributed.comm import connect

from tmvacv.execution.dask.credentials import make_certificate

KEY, CERTIFICATE = (f"DASK_DISTRIBUTED__COMM__TLS__WORKER__{part}" for part in ("KEY", "CERT"))


def secret_in(variables):
    """A line of the key that is no part of the certificate."""
    return variables[KEY].splitlines()[20]


def listening(processes):
    family = {member for process in processes for member in [process, *process.children(recursive=True)]}
    pids = {member.pid for member in family}
    return {found.laddr for found in psutil.net_connections("tcp") if found.status == "LISTEN" and found.pid in pids}


def identity(address, context=None):
    """What kind of Dask server answers; None if none does."""

    async def ask():
        try:
            comm = await connect(address, timeout=1, **({"ssl_context": context} if context else {}))
        except OSError:
            return None
        try:
            await comm.write({"op": "identity"})
            return (await comm.read())["type"]
        finally:
            comm.abort()

    return asyncio.run(ask())


def trusting(*certificate_and_key):
    """It accepts any server, so a refusal is the server's."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    if certificate_and_key:
        context.load_cert_chain(*certificate_and_key)
    return context


def pages(port):
    """What a web server offers; None if this is none."""
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=30)
    try:
        connection.request("GET", "/sitemap.json")
        return json.load(connection.getresponse())["paths"]
    except (ConnectionError, http.client.HTTPException):
        return None
    finally:
        connection.close()


def assert_only_the_key_lets_in(processes, variables, scratch):
    """`processes` are the coordinator and one job, and `variables` what that job was given."""
    (scratch / "others").mkdir()
    certificate, key = make_certificate(scratch / "others")
    (scratch / "ours.pem").write_text(variables[CERTIFICATE] + variables[KEY])
    ours = trusting(scratch / "ours.pem")
    (scratch / "ours.pem").unlink()
    servers = {}
    for host, port in listening(processes):
        if (offered := pages(port)) is not None:
            assert (host, offered) == ("127.0.0.1", ["/sitemap.json"])
            continue
        address = f"127.0.0.1:{port}"
        kind = next(filter(None, (identity(f"tls://{address}", ours) for _ in range(30))))  # a busy machine is slow
        servers[kind] = address
        assert identity(f"tcp://{address}") is None
        assert identity(f"tls://{address}", trusting()) is None
        assert identity(f"tls://{address}", trusting(certificate, key)) is None
    assert set(servers) == {"Scheduler", "Nanny", "Worker"}
    theirs = distributed.Security(
        tls_ca_file=variables[CERTIFICATE], tls_client_cert=str(certificate), tls_client_key=str(key)
    )
    for protocol, security in (("tcp", None), ("tls", theirs)):
        with pytest.raises(OSError):
            distributed.Client(f"{protocol}://{servers['Scheduler']}", security=security, timeout=1)
