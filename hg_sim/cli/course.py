"""`hgsim course`."""

from typing import Annotated

import typer
from typer import Argument

from hg_common.errors import InputError, warn
from hg_sim.cli.output import AsJson, print_json, print_table, say

app = typer.Typer(no_args_is_help=True, help="Lessons in the order in which they are taught.")


@app.command("list")
def list_courses(*, as_json: AsJson = False) -> None:
    """List the built-in courses and your own."""
    from hg_sim.config.catalogue import COURSES
    from hg_sim.config.course import load_course

    courses = COURSES.load_all(load_course)
    if as_json:
        entries = [
            {"name": name, "description": course.description, "lessons": course.lessons}
            for name, course in courses.items()
        ]
        print_json({"courses": entries})
        return
    print_table(
        ("course", ">lessons", "description"),
        ((name, str(len(each.lessons)), each.description) for name, each in courses.items()),
    )


@app.command()
def show(
    course: Annotated[str, Argument(metavar="COURSE", help="A course's name or file.")],
    *,
    as_json: AsJson = False,
) -> None:
    """Show each lesson's briefing, and what it takes to pass."""
    from hg_sim.config.course import load_course
    from hg_sim.config.school import load_school
    from hg_sim.sim.simulation import check_models
    from hg_sim.training.criteria import asked_in_words

    loaded = load_course(course)
    lessons = loaded.scenarios()
    for name, lesson in lessons.items():
        try:
            check_models(lesson)
        except InputError as error:
            raise InputError(f"the lesson {name}: {error}") from None
        if not lesson.criteria:
            warn(f"the lesson {name} has no criteria, so any soft landing passes it")
    if as_json:
        entries = [
            {
                "name": name,
                "description": lesson.description,
                "wing": lesson.wing.name,
                "site": lesson.site.name,
                "assist": lesson.assist_in_force,
                "briefing": lesson.briefing,
                "pass": [each.model_dump(exclude_defaults=True) for each in lesson.criteria],
            }
            for name, lesson in lessons.items()
        ]
        print_json({"name": loaded.name, "description": loaded.description, "lessons": entries})
        return
    reword = load_school().display_units.reword
    say(": ".join(filter(None, (loaded.name, loaded.description))))
    for number, (name, lesson) in enumerate(lessons.items(), 1):
        assist = lesson.assist_in_force
        handling = lesson.dynamics if assist is None else f"assist {assist:g}"
        say("")
        say(f"{number}. {name} ({lesson.wing.name}, {lesson.site.name}, {handling})")
        say(reword(" ".join((lesson.briefing or lesson.description).split())))
        for criterion in lesson.criteria:
            say(f"  - {reword(asked_in_words(criterion), exact=True)}")
