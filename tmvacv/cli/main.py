"""The `tmvacv` command: exit 0 when done, 1 when the run failed, 2 for bad input."""

import itertools
import signal
import sys
from typing import Any

import click

from tmvacv.cli.apply import apply
from tmvacv.cli.average import average
from tmvacv.cli.check import check
from tmvacv.cli.checkerboard import checkerboard
from tmvacv.cli.convert import convert
from tmvacv.cli.cuts import cuts
from tmvacv.cli.export import export
from tmvacv.cli.import_model import import_model
from tmvacv.cli.init import init
from tmvacv.cli.macros import macros
from tmvacv.cli.overtraining import overtraining
from tmvacv.cli.report import report
from tmvacv.cli.run import run
from tmvacv.cli.show import show
from tmvacv.cli.templates import templates
from tmvacv.errors import Error, InputError
from tmvacv.version import __version__


class _Commands(click.Group):
    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        """Of a repeated option the last value counts. With trees, a user would expect all of them to be read."""
        words = [part for word in args for part in (word.split("=", 1) if word.startswith("--") else [word])]
        verb = self.commands.get(args[0])
        repeatable = {flag for each in (verb.params if verb else ()) if each.multiple for flag in each.opts}
        for option in ("--tree", "--signal-tree", "--background-tree"):
            trees = {value for word, value in itertools.pairwise(words) if word == option}
            if len(trees) > 1 and option not in repeatable:
                raise InputError(
                    f"is given as {' and as '.join(sorted(trees))}, and only one would be read; "
                    "give one command for each tree, or a wildcard",
                    option,
                )
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly
        except (Error, OSError) as error:
            click.echo(f"error: {error}", err=True)
            sys.exit(2 if isinstance(error, InputError) else 1)
        except KeyboardInterrupt:
            resumes = ctx.invoked_subcommand == "run"
            click.echo("interrupted; the same command resumes" if resumes else "interrupted", err=True)
            sys.exit(128 + signal.SIGINT)


@click.group(
    cls=_Commands,
    commands=[
        *(init, check, run, show, report, cuts, templates),
        *(apply, convert, export, import_model, average, overtraining, macros, checkerboard),
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, prog_name="tmvacv")
def tmvacv() -> None:
    """Cross-validate, tune and average TMVA classifiers. Start with "tmvacv init"."""


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # a batch system's stop, taken as Ctrl-C
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # a lost terminal too, except under nohup
        signal.signal(signal.SIGHUP, signal.default_int_handler)
    tmvacv(prog_name="tmvacv")
