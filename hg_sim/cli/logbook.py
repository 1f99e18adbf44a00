"""`hgsim logbook`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from hg_common.errors import InputError, warn
from hg_sim.cli import bags
from hg_sim.cli.output import AsJson, print_items, print_json, print_table, say

if TYPE_CHECKING:
    from hg_sim.config.scenario import Scenario
    from hg_sim.training.logbook.store import Logbook, Student

app = typer.Typer(no_args_is_help=True, help="The school's record of who flew what.")


def _logbook() -> "Logbook":
    from hg_sim.training.logbook.store import Logbook

    return Logbook()


@app.command()
def show(
    student: Annotated[str | None, Argument(metavar="[STUDENT]", help="Left out, all.")] = None,
    *,
    as_json: AsJson = False,
) -> None:
    """List the students and their progress, or one student's attempts."""
    from hg_sim.config.school import school_or_default
    from hg_sim.training.logbook.progress import progress_in

    try:
        lessons = school_or_default().lessons()
    except InputError as error:
        lessons = {}
        warn(f"no progress can be shown: {error}")
    logbook = _logbook()
    students = logbook.students() if student is None else [logbook.student(student)]
    if as_json:
        print_json({"students": [_as_document(logbook, each, lessons) for each in students]})
    elif not students:
        say("The logbook is empty. `hgsim fly` adds to it, and so does `hgsim logbook import`.")
    else:
        progress = [progress_in(lessons, logbook.results(each.name)) for each in students]
        print_table(
            ("student", ">attempts", "course", "next lesson"),
            (
                (each.name or "(no name)", str(each.attempts), str(done), done.next_lesson or "")
                for each, done in zip(students, progress, strict=True)
            ),
        )
        if student is not None:
            say("")
            _print_attempts(logbook, student)


@app.command("import")
def import_recordings(
    recordings: Annotated[
        list[Path], Argument(metavar="RECORDING...", help="Bags, or folders of them.")
    ],
    *,
    bag_namespace: bags.BagNamespace = None,
    as_json: AsJson = False,
) -> None:
    """Add the attempts in recordings. Those that the logbook has already are not added again."""
    from hg_sim.training.cards import entries_in

    logbook = _logbook()
    logbook.check()
    found = added = 0
    for path, recording in bags.each_of(recordings, lambda it: bags.read(it, bag_namespace)):
        if recording.setups[0].is_reflight:
            warn(f"left out: {path}: is a re-flight; import the bag that was flown")
            continue
        entries = entries_in(recording, path)
        found, added = found + len(entries), added + logbook.add(entries)
    if as_json:
        print_json({"added": added, "known": found - added})
    else:
        say(f"Attempts added: {added}. In the logbook already: {found - added}.")


@app.command()
def export(
    *, csv: Annotated[Path, Option(metavar="FILE", help="Write a row for each attempt.")]
) -> None:
    """Write the whole logbook for a spreadsheet."""
    from hg_sim.training.logbook.spreadsheet import write_spreadsheet

    logbook = _logbook()
    if csv.resolve().is_relative_to(logbook.path.parent.resolve()) and csv.suffix.lower() != ".csv":
        raise InputError(f"{csv}: is among hg_sim's own files; name another")
    bags.refuse_overwriting(logbook.path, csv)
    entries = logbook.entries()
    write_spreadsheet(entries, csv)
    if not entries:
        warn("the logbook has no attempts")
    say(f"The logbook is in {csv}")


@app.command()
def rename(old: str, new: str) -> None:
    """Correct a student's name. If NEW is a student already, the two become one."""
    logbook = _logbook()
    logbook.rename(old, new)
    student = logbook.student(new)
    say(f"Renamed. Attempts of {student.name}: {student.attempts}.")


@app.command()
def forget(student: str) -> None:
    """Remove a student and their attempts from the logbook. The recordings stay."""
    logbook = _logbook()
    name = logbook.student(student).name
    recordings = sorted({each.recording for each in logbook.entries(name) if each.recording})
    logbook.forget(name)
    say(f"The logbook has forgotten {name or 'the attempts with no name'}.")
    if recordings:
        say("The flights are still in these recordings, and an import would add them again:")
    for path in recordings:
        say(f"  {path}")


def _as_document(
    logbook: "Logbook", student: "Student", lessons: dict[str, "Scenario"]
) -> dict[str, object]:
    from hg_sim.training.logbook.progress import progress_in

    progress = progress_in(lessons, logbook.results(student.name))
    return {
        "name": student.name,
        "mass_kg": student.mass_kg,
        "passed_lessons": [each.lesson for each in progress.lessons if each.passed_on],
        "next_lesson": progress.next_lesson,
        "attempts": [each.model_dump(mode="json") for each in logbook.entries(student.name)],
    }


def _print_attempts(logbook: "Logbook", student: str) -> None:
    print_items(
        logbook.entries(student),
        {
            "flown": lambda each: f"{each.flown_at.astimezone():%Y-%m-%d %H:%M}",
            "lesson": lambda each: each.scenario,
            "result": lambda each: each.result,
            "findings": lambda each: ", ".join(finding.code for finding in each.findings),
        },
    )
