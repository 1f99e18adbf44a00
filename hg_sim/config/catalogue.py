"""Finding a wing, weather, site or scenario by its name or its path."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, TypeVar

from pydantic import AfterValidator, Field

from hg_common.documents import Document, normal_name, read_document
from hg_common.errors import InputError, quote, suggest, warn
from hg_common.files import typed_path
from hg_common.settings import AnyCase

BUILT_IN_FOLDER = Path(__file__).parents[1] / "configs"
_SUFFIXES = (".json", ".yaml", ".yml")

NameOrPath = str | os.PathLike[str]
Item = TypeVar("Item")


def _can_name_a_file(name: str) -> str:
    if not re.fullmatch(r"\w+", name):
        raise InputError(f"should be letters, digits and underscores, not {quote(name)}")
    return name


FileName = Annotated[str, Field(max_length=60), AnyCase, AfterValidator(_can_name_a_file)]


def user_data_folder() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share") / "hg_sim"


@dataclass(frozen=True)
class Catalogue:
    """The files of one kind that have a name: the built-in ones, then the user's own."""

    kind: str
    folder_name: str
    suffixes: tuple[str, ...] = (".yaml", ".yml")
    """The endings that a new file may have."""

    @property
    def user_folder(self) -> Path:
        return user_data_folder() / self.folder_name

    def built_in(self) -> dict[str, Path]:
        return _files_in(BUILT_IN_FOLDER / self.folder_name)

    def entries(self) -> dict[str, Path]:
        built_in = self.built_in()
        own = _files_in(self.user_folder)
        for name in sorted(own.keys() & built_in.keys()):
            warn(f"{own.pop(name)}: is hidden by the built-in {self.kind} {name}; rename it")
        return built_in | own

    def load_all(self, load: Callable[[Path], Item]) -> dict[str, Item]:
        """One broken file of the user's is a warning, and hides no other."""
        items = {}
        for name, path in self.entries().items():
            try:
                items[name] = load(path)
            except InputError as error:
                warn(str(error))
        return items

    def find(self, name_or_path: NameOrPath, *, beside: Path = Path()) -> Path:
        """A word with no folder or file ending is a name. A relative path starts at `beside`."""
        typed = os.fspath(name_or_path).strip()
        entries, name = self.entries(), normal_name(typed)
        if name not in entries and (os.sep in typed or Path(typed).suffix):
            return beside / typed_path(typed)
        if name not in entries:
            raise InputError(f"unknown {self.kind} {quote(typed)}; {suggest(name, entries)}")
        return entries[name]

    def place_for(self, name: str, out: Path | None, *, replace: bool) -> Path:
        """With no `out`, a new file goes among the user's own, and is known by its name."""
        if out is None and name in self.built_in():
            raise InputError(f"{name} is a built-in {self.kind}; choose another name")
        path = out or self.user_folder / f"{name}{self.suffixes[0]}"
        if path.suffix.lower() not in self.suffixes:
            raise InputError(f"{path}: a {self.kind}'s file should end in {self.suffixes[0]}")
        if out is None and (other := _files_in(self.user_folder).get(name, path)) != path:
            raise InputError(f"{other}: has the name {name} already; remove it, or choose another")
        if not replace:
            refuse_if_taken(path)
        return path


def refuse_if_taken(path: Path) -> None:
    if os.path.lexists(path):
        raise InputError(f"{path}: exists already; choose another name, or add --force")


def read_named(path: Path) -> Document:
    """A file's values, under the file's own name unless it states one."""
    document = read_document(path)
    return document | {"name": document.get("name") or path.stem}


def _files_in(folder: Path) -> dict[str, Path]:
    files: dict[str, Path] = {}
    for path in sorted(it for it in folder.glob("[!.]*") if it.suffix.lower() in _SUFFIXES):
        if hidden := files.get(name := normal_name(path.stem)):
            warn(f"{hidden}: is hidden by {path.name}; rename one of them")
        files[name] = path
    return files


WINGS = Catalogue("wing", "wings", (".json",))
WEATHERS = Catalogue("weather", "weather")
SITES = Catalogue("site", "sites")
SCENARIOS = Catalogue("scenario", "scenarios")
COURSES = Catalogue("course", "courses")
