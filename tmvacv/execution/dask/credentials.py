"""A key and its certificate for one run's cluster, in a private folder that ends with the run."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

from tmvacv.errors import MachineError

_OPENSSL_SETTINGS = """\
[req]
distinguished_name = subject
[subject]
commonName = supplied
[ca]
default_ca = run
[run]
database = issued.txt
new_certs_dir = .
rand_serial = yes
default_md = sha256
policy = subject
x509_extensions = extensions
[extensions]
basicConstraints = critical, CA:true
subjectKeyIdentifier = hash
"""


@contextmanager
def private_folder(parent: Path | None = None) -> Iterator[Path]:
    """A new folder in `parent`, or else among the temporary files. It is removed even after kill -9."""
    folder = Path(tempfile.mkdtemp(prefix=".tmvacv-keys-", dir=parent)).absolute()
    # The shell reads until this process closes the pipe or is gone. In its own session, it outlives a killed group.
    remover = ["/bin/sh", "-c", 'trap "" HUP INT TERM; read -r line; rm -rf -- "$1"', "tmvacv", str(folder)]
    with subprocess.Popen(
        remover,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env={"PATH": os.pathsep.join([os.defpath, *os.get_exec_path()])},
        start_new_session=True,
    ) as process:
        try:
            (folder / ".gitignore").write_text("*\n")  # it may lie in the user's repository
            yield folder
        finally:
            process.communicate(b"\n")  # a line, since a fork of this process may hold the pipe open too


def write_private(path: Path, text: str) -> Path:
    path.touch(0o600, exist_ok=False)  # HTCondor gives its copy the same mode
    path.write_text(text)
    return path


def make_certificate(folder: Path) -> tuple[Path, Path]:
    """The files of a new self-signed certificate, and of its key.

    The openssl program makes them: it comes with Linux and with conda's Python, so no install lacks a package for it.
    """
    openssl = shutil.which("openssl", path=os.pathsep.join([*os.get_exec_path(), str(Path(sys.executable).parent)]))
    if not openssl:
        raise MachineError("openssl is not on the PATH")
    (folder / "openssl.cnf").write_text(_OPENSSL_SETTINGS)
    (folder / "issued.txt").touch()
    start = datetime.now(UTC) - timedelta(days=1)  # a node's clock may be behind
    for command in (
        "req -new -newkey rsa:3072 -nodes -subj /CN=tmvacv -keyout key.pem -out request.pem",
        f"ca -batch -selfsign -notext -keyfile key.pem -in request.pem -startdate {start:%y%m%d%H%M%SZ} -days 365 "
        "-out certificate.pem",
    ):
        ran = subprocess.run(
            [openssl, *command.split(), "-config", "openssl.cnf"],
            cwd=folder,
            umask=0o077,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
        )
        if ran.returncode:
            raise MachineError(f"{openssl} failed: {' '.join(ran.stderr.split())[-300:]}")
    return folder / "certificate.pem", folder / "key.pem"
