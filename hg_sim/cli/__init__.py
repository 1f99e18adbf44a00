"""The `hgsim` command. Commands import what they need when they run, so that `--help` is quick."""

from hg_common.stopping import exit_at_once_on_signals


def main() -> None:
    exit_at_once_on_signals()
    from hg_sim.cli.app import run

    run()
