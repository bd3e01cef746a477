"""Makes a dask-jobqueue cluster talk only to those who have its key, and gets that key to the batch jobs.

Other users can read a job's command and, on HTCondor, its environment. So a worker reads the key on its standard
input: on Slurm from the job's script, and on HTCondor from an input file.
"""

import json
import re
import shlex
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from tmvacv.errors import MachineError
from tmvacv.execution.dask import htcondor
from tmvacv.execution.dask.credentials import make_certificate, private_folder, write_private

ENCRYPTED = ("tls", "wss")  # Dask's protocols that check the other side's certificate

# Runs the rest of its command line, with the variables on its input added to the environment. It is no module of ours
# because a worker without tmvacv must still start, to say so.
_LAUNCHER = (
    "import json, os, sys; "
    "python = [sys.executable, *sys.orig_argv[1 : -len(sys.argv) - 1]]; "
    "os.execve(sys.executable, python + sys.argv[1:], os.environ | json.load(sys.stdin))"
)

# After kill -9 a queued job finds no key, and would be held for ever. The hour lets the user see why one is held.
_HELD_FOR_LACK_OF_INPUT = "JobStatus == 5 && HoldReasonCode == 13 && time() - EnteredCurrentStatus > 3600"


def is_left_to_the_user(scheduler_options: Mapping[str, Any], worker_arguments: list[str]) -> bool:
    """Whether Dask's configuration names a protocol, other than TLS without a certificate to use for it."""
    import dask.config

    settings = [str(scheduler_options.get(key)) for key in ("host", "contact_address")]
    settings.append(str(dask.config.get("distributed.scheduler.contact-address")))
    named = {found[1] for setting in settings if (found := re.match(r"(\w+)://", setting))}
    named.update(re.findall(r"--protocol[= ]+(\w+)", " ".join(worker_arguments)))
    named.update(re.findall(r"--(?:listen-address|contact-address|host)[= ]+(\w+)://", " ".join(worker_arguments)))
    if protocol := scheduler_options.get("protocol"):
        named.add(str(protocol).removesuffix("://"))
    if (default := dask.config.get("distributed.comm.default-scheme")) != "tcp":
        named.add(default)
    if scheduler_options.get("security") or named - {"tls"}:
        return True
    return bool(named and dask.config.get("distributed.comm.tls.scheduler.cert"))


@contextmanager
def secured(system: str, options: dict[str, Any], given: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """`options` for dask-jobqueue's cluster, with TLS and a key that lasts as long as the block.

    given: the user's settings for this batch system.
    """
    import distributed

    with ExitStack() as stack:
        try:
            folder = stack.enter_context(private_folder())
            certificate, key = make_certificate(folder)
            variables = _worker_variables(certificate.read_text(), key.read_text())
            if system == "slurm":
                job_class = _with_key_in_script(options["job_cls"], variables, folder)
                redirection = "<<END_OF_KEY"
            else:
                if not htcondor.spools(given):
                    folder = stack.enter_context(private_folder(htcondor.input_folder(given)))
                file = write_private(folder / f"{folder.name.lstrip('.')}.json", variables)
                job_class = _with_key_as_input_file(options["job_cls"], file)
                redirection = '<"$tmvacv_key"'
        except (MachineError, OSError) as error:
            raise MachineError(
                f"cannot make the key that keeps other users out of the cluster: {error}. To go without it, set "
                f"jobqueue.{system}.scheduler-options.protocol to tcp in Dask's configuration"
            ) from None
        files = {f"tls_{role}_cert": str(certificate) for role in ("scheduler", "client", "worker")}
        files |= {f"tls_{role}_key": str(key) for role in ("scheduler", "client", "worker")}
        python = given.get("python") or shlex.quote(sys.executable)
        yield options | {
            "security": distributed.Security(require_encryption=True, tls_ca_file=str(certificate), **files),
            "scheduler_options": options["scheduler_options"] | {"protocol": "tls"},
            "python": f"{python} -c {shlex.quote(_LAUNCHER)} {redirection}",
            "job_cls": job_class,
        }


def _worker_variables(certificate: str, key: str) -> str:
    """Dask's settings for a worker, as environment variables in JSON. Dask takes a key's text in place of its file."""
    settings = {
        "COMM__DEFAULT_SCHEME": "tls",
        "COMM__REQUIRE_ENCRYPTION": "True",
        "COMM__TLS__CA_FILE": certificate,
        "COMM__TLS__WORKER__CERT": certificate,
        "COMM__TLS__WORKER__KEY": key,
        "WORKER__HTTP__ROUTES": "[]",
    }
    return json.dumps({f"DASK_DISTRIBUTED__{name}": value for name, value in settings.items()})


def _with_key_in_script(job_class: Any, variables: str, folder: Path) -> Any:
    """Slurm takes the script to the node, and shows it only to its owner. `set -x` does not print a here-document."""

    class SlurmJob(job_class):  # type: ignore[misc]
        def __init__(self, *arguments: Any, security: Any, **options: Any) -> None:
            super().__init__(*arguments, **options)  # given `security`, it would name files that a node cannot see

        @contextmanager
        def job_file(self) -> Iterator[str]:
            """dask-jobqueue's would be readable by all, and be logged."""
            with tempfile.NamedTemporaryFile("w", suffix=".sh", dir=folder) as script:
                script.write(f"{self.job_script().rstrip()}\n{variables}\nEND_OF_KEY\n")
                script.flush()
                yield script.name

    return SlurmJob


def _with_key_as_input_file(job_class: Any, file: Path) -> Any:
    """HTCondor copies the file to where the job starts, unless the node shares the coordinator's file system."""

    class HTCondorJob(job_class):  # type: ignore[misc]
        _command_template: str

        def __init__(self, *arguments: Any, security: Any, **options: Any) -> None:
            super().__init__(*arguments, **options)  # given `security`, it would name files that a node cannot see
            # Before the user's prologue, which may change the directory.
            find = f'tmvacv_key="$PWD"/{file.name}; test -f "$tmvacv_key" || tmvacv_key={shlex.quote(str(file))}'
            self._command_template = f"{find}; {self._command_template}"
            commands = self.job_header_dict
            if htcondor.value(commands, "should_transfer_files").upper() not in ("NO", "FALSE"):
                others = htcondor.value(commands, "transfer_input_files")
                commands.pop("transfer_input_files", None)  # the last one counts, whatever its spelling
                commands["transfer_input_files"] = f"{others}, {file}" if others else str(file)
                if not htcondor.value(commands, "periodic_remove"):
                    commands["periodic_remove"] = _HELD_FOR_LACK_OF_INPUT

    return HTCondorJob
