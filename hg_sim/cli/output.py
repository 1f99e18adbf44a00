"""Printing. Users' text stays text: it is never taken for markup or for terminal codes."""

import dataclasses
import json
from collections.abc import Iterable, Sequence
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.table import Column, Table

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON document instead.")]

out = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
err = Console(markup=False, emoji=False, highlight=False, soft_wrap=True, stderr=True)


def printable(text: str) -> str:
    return "".join(char if char.isprintable() else " " for char in text)


def say(line: str) -> None:
    out.print(printable(line))


def complain(line: str) -> None:
    err.print(printable(line))


def print_json(document: Any) -> None:
    typer.echo(json.dumps(document, indent=2, default=dataclasses.asdict))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """A heading that starts with `>` has its column set to the right."""
    columns = [
        Column(
            heading.lstrip(">"), justify="right" if heading[0] == ">" else "left", overflow="fold"
        )
        for heading in headings
    ]
    table = Table(*columns, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*map(printable, row))
    out.print(table, soft_wrap=False)


def clock(seconds: float) -> str:
    minutes, whole_seconds = divmod(int(seconds), 60)
    return f"{minutes}:{whole_seconds:02d}"
