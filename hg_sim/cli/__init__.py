"""The `hgsim` command. Commands import what they need when they run, so that `--help` is quick."""

import sys

from hg_common.stopping import exit_at_once_on_signals


def main() -> None:
    exit_at_once_on_signals(as_failure=sys.argv[1:2] != ["fly"])  # Ctrl-C is how a flight ends
    from hg_sim.cli.app import run

    run()
