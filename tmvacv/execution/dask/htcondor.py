"""What the user's settings mean for an HTCondor job's files. `given` is jobqueue.htcondor of Dask's configuration."""

import os
import re
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any


def value(commands: Mapping[str, Any], name: str) -> str:
    """Of a submit command, or "". HTCondor ignores case, and also knows each under a name without underscores."""
    by_name = {str(key).lower().replace("_", ""): text for key, text in commands.items()}
    return str(by_name.get(name.replace("_", ""), "")).strip('" ')


def spools(given: Mapping[str, Any]) -> bool:
    """Whether condor_submit sends a job's input to the schedd at once, which then also keeps its output."""
    flags = [str(word) for word in given.get("submit_command_extra") or []]
    return any(re.fullmatch(r"--?(s|sp|spo|spoo|spool|r|re|rem|remo|remot|remote)", flag) for flag in flags)


def input_folder(given: Mapping[str, Any]) -> Path:
    """Where a private file can lie that the schedd, or a node that gets no copies, reads when a job starts.

    They need not see this machine's /tmp, but they must see the working directory.
    """
    chosen = given.get("shared_temp_directory")
    folders = [Path(os.path.expandvars(chosen)).expanduser()] if chosen else []
    if not any(map(Path.cwd().is_relative_to, ("/afs", "/eos"))):  # these ignore a file's mode, and may be public
        folders.append(Path.cwd())
    for folder in [*folders, Path.home()]:
        can_be_named = not re.search(r"[,$\n]", str(folder))  # in a submit description
        if can_be_named and os.access(folder, os.W_OK | os.X_OK):
            return folder
    return Path(tempfile.gettempdir())


def where_logs_are(given: Mapping[str, Any], commands: Mapping[str, Any]) -> str | None:
    """None if that is as on any batch system: in the log-directory, if there is one."""
    destination = value(commands, "output_destination")
    has_logs = given.get("log_directory") or value(commands, "error")
    if destination and has_logs:
        return f"a job's logs go to {destination} when it ends"
    if destination:
        return f"set output and error in jobqueue.htcondor.job-extra-directives to get the jobs' logs in {destination}"
    if spools(given) and has_logs:
        return (
            "with -spool the jobs' logs stay on the schedd; get those of ended jobs with condor_transfer_data, or set "
            "output_destination in jobqueue.htcondor.job-extra-directives"
        )
    if spools(given):
        return (
            "set output_destination, output and error in jobqueue.htcondor.job-extra-directives to get the jobs' logs"
        )
    return None
