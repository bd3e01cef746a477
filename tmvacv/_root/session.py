"""Starts ROOT on first use and compiles our C++ in its interpreter."""

import functools
import os
import sys
import threading
from pathlib import Path
from typing import Any

from tmvacv.errors import MachineError

# TMVA keeps global state, and our C++ swaps std::cout and ROOT's error handler.
LOCK = threading.RLock()
_is_worker = False


def act_as_worker() -> None:
    """Once it is needed, start ROOT as suits a process that is ours alone."""
    global _is_worker
    _is_worker = True


def is_worker() -> bool:
    return _is_worker


def is_imported() -> bool:
    """Whether ROOT has been started, by us or by the user."""
    return sys.modules.get("ROOT") is not None


@functools.cache
def root() -> Any:
    # The interpreter runs the compiler to find its headers, and an environment that was not
    # activated does not have its compiler on the PATH.
    programs = str(Path(sys.base_prefix, "bin"))  # below a venv, if this is one
    if programs not in os.environ.get("PATH", "").split(os.pathsep):
        os.environ["PATH"] = os.environ.get("PATH", os.defpath) + os.pathsep + programs
    try:
        import ROOT
    except ImportError as error:
        raise MachineError(
            f"this needs ROOT with TMVA, which cannot be imported ({error}); install it with "
            '"conda install -c conda-forge root_base cxx-compiler", or set up an LCG view'
        ) from None
    if _is_worker:
        ROOT.PyConfig.DisableRootLogon = True  # a user's rootlogon.C must not steer a training
        ROOT.gROOT.SetBatch(True)
        ROOT.gSystem.ResetSignals()  # else a crash spends ten seconds on a stack trace
    return ROOT


@functools.cache
def compiled(header: str) -> Any:
    """The C++ namespace `tmvacv`, with the given header of this folder declared in it."""
    if header in ("trees.h", "branches.h"):
        compiled("expressions.h")
    if not root().gInterpreter.Declare(Path(__file__).with_name(header).read_text(encoding="utf-8")):
        raise MachineError(f"ROOT could not compile {header}; check that its C++ compiler is installed")
    return root().tmvacv


def strings(items: list[str]) -> Any:
    return root().std.vector["std::string"](items)


def version() -> str:
    return str(root().gROOT.GetVersion())


def tutorial_data() -> list[Path]:
    """The folders in which ROOT versions install their example samples."""
    tutorials = Path(str(root().gROOT.GetTutorialDir()))
    return [tutorials / "machine_learning" / "data", tutorials / "tmva" / "data"]
