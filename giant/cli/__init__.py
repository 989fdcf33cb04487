"""The `giant` command. Each command has a file of its own, and imports its work only when it runs."""

import atexit
import gc
import inspect
import io
import logging
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated, Any

import typer

import giant
from giant.errors import GiantError

COMMANDS = (
    "init", "build", "check", "show", "export", "explain", "diff", "rollback", "decide", "serve",
    "mine", "place", "match", "stories", "tag", "label", "query", "profile", "topics", "embed",
    "train", "evaluate",
)  # fmt: skip

app = typer.Typer(
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _help(command: Any) -> dict[str, Any]:
    """Click would cut a summary short, and fold an example so that it cannot be pasted."""
    text = inspect.cleandoc(command.__doc__)
    return {"help": text.replace("Example:", "\b\nExample:"), "short_help": text.partition("\n")[0]}


for name in COMMANDS:
    module = import_module(f"giant.cli.{name}")
    if hasattr(module, "command"):
        app.command(name, **_help(module.command))(module.command)
    else:
        app.add_typer(group := typer.Typer(), name=name, help=module.SUMMARY, no_args_is_help=True)
        for command in module.COMMANDS:
            group.command(**_help(command))(command)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(giant.__version__)
        raise typer.Exit


@app.callback()
def _giant(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Turn a search click log into an ontology of what people care about.

    Start with `giant init my-project/`. In that folder, after a first build, each command's example runs.
    """


def _terminate(*_: object) -> None:
    """Unwind as for Ctrl-C, so that no temporary copy of a log outlives a scheduler's timeout."""
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # a second one must not cut the cleaning short
    sys.exit(128 + signal.SIGTERM)


def main() -> None:
    signal.signal(signal.SIGTERM, _terminate)
    # On a busy machine, OpenMP threads that spin while they wait make small networks ten times slower.
    os.environ.setdefault("GOMP_SPINCOUNT", "3000")
    gc.set_threshold(200_000)  # millions of short-lived lists and hardly a cycle among them
    atexit.register(gc.freeze)  # or Python spends half a second on collecting torch's objects as it exits
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Chinese on an ASCII terminal is no reason to fail
    run()


def run(arguments: Sequence[str] | None = None) -> None:
    """One command, with its progress and its errors on stderr. It always ends in SystemExit."""
    handler = logging.StreamHandler()
    if not sys.stderr.isatty():
        handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    logging.getLogger("giant").addHandler(handler)
    logging.getLogger("giant").setLevel(logging.INFO)
    logging.getLogger("giant").propagate = False
    try:
        app(arguments, prog_name="giant")
    except GiantError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(error.exit_code)
    except OSError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(1)
