"""A school's own settings, which the station changes and every page and report follows."""

from pathlib import Path
from typing import Annotated

import yaml

from hg_common.documents import read_document
from hg_common.errors import InputError, warn
from hg_common.files import replacing
from hg_common.settings import AnyCase, NameOrFile, SettingsFile
from hg_sim.config.catalogue import COURSES, user_data_folder
from hg_sim.config.course import DEFAULT_COURSE, load_course
from hg_sim.config.display_units import UNIT_SYSTEMS, Units, UnitSystem
from hg_sim.config.scenario import Scenario


class School(SettingsFile):
    units: Annotated[UnitSystem, AnyCase] = "metric"
    course: NameOrFile = DEFAULT_COURSE

    @property
    def display_units(self) -> Units:
        return UNIT_SYSTEMS[self.units]

    def lessons(self) -> dict[str, Scenario]:
        """The lessons of the school's course. A relative path starts at the school's file."""
        return load_course(COURSES.find(self.course, beside=user_data_folder())).scenarios()


def school_file() -> Path:
    return user_data_folder() / "school.yaml"


def load_school() -> School:
    path = school_file()
    return School.parse(read_document(path), source=path) if path.exists() else School()


def school_or_default() -> School:
    """For a flight or a debrief, which a fault in this file should not stop."""
    try:
        return load_school()
    except InputError as error:
        warn(f"{error}; the default units and course are used")
        return School()


def save_school(school: School) -> None:
    with replacing(school_file()) as scratch:
        scratch.write_text(yaml.safe_dump(school.model_dump(), sort_keys=False), encoding="utf-8")
