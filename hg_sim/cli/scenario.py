"""`hgsim scenario`."""

import typer

from hg_sim.cli.output import AsJson, print_json, print_table

app = typer.Typer(no_args_is_help=True, help="The lessons.")


@app.command("list")
def list_scenarios(*, as_json: AsJson = False) -> None:
    """List the built-in scenarios and your own."""
    from hg_sim.config.catalogue import SCENARIOS
    from hg_sim.config.scenario import load_scenario

    lessons = {name: each.description for name, each in SCENARIOS.load_all(load_scenario).items()}
    if as_json:
        entries = [{"name": name, "description": text} for name, text in lessons.items()]
        print_json({"scenarios": entries})
    else:
        print_table(("scenario", "description"), lessons.items())
