"""The logbook's SQLite file. Every fault of that file is raised as an InputError.

Each call opens its own connection, so threads and simulators can share the logbook. Nothing is
written to a file that is damaged, newer, or not a logbook at all.
"""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from hg_common.errors import InputError, quote, suggest
from hg_sim.config.catalogue import user_data_folder
from hg_sim.messages.landing import Entry
from hg_sim.training.names import name_key, tidy_name

SCHEMA_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"hgsm")
_SCHEMA = (
    """CREATE TABLE students (
        id INTEGER PRIMARY KEY,
        key TEXT NOT NULL UNIQUE,
        name TEXT NOT NULL,
        mass_kg REAL
    )""",
    """CREATE TABLE attempts (
        student_id INTEGER NOT NULL REFERENCES students,
        reset_id TEXT NOT NULL,
        first_tick INTEGER NOT NULL,
        last_tick INTEGER NOT NULL,
        unix_time_s REAL NOT NULL,
        entry TEXT NOT NULL
    )""",
    "CREATE INDEX by_student ON attempts (student_id, unix_time_s)",
    "CREATE INDEX by_time ON attempts (unix_time_s)",
    "CREATE INDEX by_reset ON attempts (reset_id)",
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {SCHEMA_VERSION}",
)
_JOINED = "attempts JOIN students ON students.id = student_id"
_REBUILD = "move it away, and rebuild it with `hgsim logbook import`"


@dataclass(frozen=True)
class Student:
    name: str
    """Empty for the attempts that were flown with no name."""
    mass_kg: float | None
    """As it was last typed at the station, or else as it was last flown."""
    attempts: int


class Result(NamedTuple):
    """The fields of an entry that progress and trends need. They are quick to read in bulk."""

    unix_time_s: float
    scenario: str
    outcome: str
    passed: bool | None
    caveat: str
    ended_by_helper: bool
    findings: int
    target_distance_m: float | None


def logbook_file() -> Path:
    return user_data_folder() / "logbook.sqlite"


class Logbook:
    def __init__(self, patience_s: float = 5.0) -> None:
        """`patience_s` is how long a call waits for another program's lock."""
        self.path = logbook_file()
        self._patience_s = patience_s
        self._is_sound = False

    def add(self, entries: Iterable[Entry]) -> int:
        """Add all of the entries or none, and return how many of them were new."""
        with self._writing() as database:
            return sum(_add(database, entry) for entry in entries)

    def check(self) -> None:
        """Raises InputError if the file is one that no entry could be added to."""
        if not self._is_sound:
            if self._rows("PRAGMA quick_check(1)") not in ([], [("ok",)]):
                raise InputError(f"{self.path}: is damaged; {_REBUILD}")
            self._is_sound = True

    def enrol(self, name: str, mass_kg: float) -> None:
        """Note a student's mass. A new student is added."""
        with self._writing() as database:
            student_id = _student_id(database, name)
            database.execute("UPDATE students SET mass_kg = ? WHERE id = ?", (mass_kg, student_id))

    def students(self) -> list[Student]:
        query = """
            SELECT
                name,
                coalesce(mass_kg, (
                    SELECT json_extract(entry, '$.pilot_mass_kg') FROM attempts
                    WHERE student_id = students.id ORDER BY unix_time_s DESC LIMIT 1
                )),
                (SELECT count(*) FROM attempts WHERE student_id = students.id)
            FROM students ORDER BY key
        """
        return [Student(*row) for row in self._rows(query)]

    def student(self, name: str) -> Student:
        known = {name_key(each.name): each for each in self.students()}
        if (key := name_key(name)) not in known:
            cure = suggest(key, filter(None, known)) if any(known) else "it has no students yet"
            raise InputError(f"the logbook has no student {quote(name)}; {cure}")
        return known[key]

    def entries(
        self, student: str | None = None, *, since: datetime | None = None, most: int = -1
    ) -> list[Entry]:
        """The newest `most` attempts, of one student or of all, with the oldest first."""
        whose = "" if student is None else "AND key = :key"
        rows = self._rows(
            f"SELECT name, entry FROM {_JOINED} WHERE unix_time_s >= :since {whose} "  # noqa: S608
            "ORDER BY unix_time_s DESC, attempts.rowid DESC LIMIT :most",
            {
                "since": since.timestamp() if since else 0,
                "key": name_key(student or ""),
                "most": most,
            },
        )
        return [self._entry(*row) for row in reversed(rows)]

    def entry_at(self, reset_id: str, tick: int) -> Entry | None:
        rows = self._rows(
            f"SELECT name, entry FROM {_JOINED} "  # noqa: S608
            "WHERE reset_id = ? AND ? BETWEEN first_tick AND last_tick",
            (reset_id, tick),
        )
        return self._entry(*rows[0]) if rows else None

    def results(self, student: str) -> list[Result]:
        query = f"""
            SELECT
                unix_time_s,
                json_extract(entry, '$.scenario'),
                json_extract(entry, '$.outcome'),
                json_extract(entry, '$.passed'),
                json_extract(entry, '$.caveat'),
                json_extract(entry, '$.ended_by_helper'),
                json_array_length(entry, '$.findings'),
                json_extract(entry, '$.figures.target_distance_m')
            FROM {_JOINED} WHERE key = ? ORDER BY unix_time_s
        """  # noqa: S608
        return [Result(*row) for row in self._rows(query, (name_key(student),))]

    def rename(self, old: str, new: str) -> None:
        """If `new` is another student, the two become one."""
        self.student(old)
        if not tidy_name(new):
            raise InputError("the new name is empty")
        with self._writing() as database:
            old_id, new_id = _student_id(database, old), _student_id(database, new)
            ids = {"old": old_id, "new": new_id, "name": tidy_name(new)}
            for statement in (
                "UPDATE attempts SET student_id = :new WHERE student_id = :old",
                """UPDATE students SET name = :name, mass_kg = coalesce(
                    mass_kg, (SELECT mass_kg FROM students WHERE id = :old)
                ) WHERE id = :new""",
                "DELETE FROM students WHERE id = :old AND id != :new",
            ):
                database.execute(statement, ids)

    def forget(self, name: str) -> None:
        self.student(name)
        with self._writing() as database:
            student_id = _student_id(database, name)
            database.execute("DELETE FROM attempts WHERE student_id = ?", (student_id,))
            database.execute("DELETE FROM students WHERE id = ?", (student_id,))
        self._rows("PRAGMA wal_checkpoint(TRUNCATE)")  # the write-ahead log holds old pages too

    def _entry(self, name: str, text: str) -> Entry:
        try:
            return Entry.model_validate_json(text).model_copy(update={"student": name})
        except ValueError:
            raise InputError(f"{self.path}: is damaged; {_REBUILD}") from None

    def _rows(self, query: str, values: Any = ()) -> list[Any]:
        """Reading creates no file."""
        with self._explained():
            if not self.path.exists():
                return []
            with self._connected() as database:
                return (
                    database.execute(query, values).fetchall() if self._has_tables(database) else []
                )

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        self.check()
        with self._explained():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self._connected() as database:
                if not self._has_tables(database):
                    database.execute("PRAGMA journal_mode = WAL")
                database.execute("PRAGMA secure_delete = ON")
                database.execute("BEGIN IMMEDIATE")
                if not self._has_tables(database):  # asked again, now that nobody else can write
                    for statement in _SCHEMA:
                        database.execute(statement)
                yield database
                database.execute("COMMIT")

    def _connected(self) -> closing[sqlite3.Connection]:
        return closing(sqlite3.connect(self.path, self._patience_s, isolation_level=None))

    def _has_tables(self, database: sqlite3.Connection) -> bool:
        """False for an empty file. Raises InputError for a file that is not ours to change."""
        kind, version, tables = database.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) "
            "FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if version > SCHEMA_VERSION:
            raise InputError(f"{self.path}: was written by a newer hg_sim; upgrade hg_sim")
        if tables and (kind, version) != (_APPLICATION_ID, SCHEMA_VERSION):
            raise InputError(f"{self.path}: is not a logbook of hg_sim; {_REBUILD}")
        return bool(tables)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(f"{self.path}: cannot be used: {error.strerror}") from None
        except sqlite3.Error as error:
            code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
            problem = f"cannot be used: {error}"
            if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
                problem = "is locked by another program; close that"
            elif code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                problem, self._is_sound = f"is damaged; {_REBUILD}", False
            raise InputError(f"{self.path}: {problem}") from None


def _student_id(database: sqlite3.Connection, name: str) -> int:
    """A student who is not known yet is added, under this spelling."""
    key = name_key(name)
    database.execute(
        "INSERT OR IGNORE INTO students (key, name) VALUES (?, ?)", (key, tidy_name(name))
    )
    return int(database.execute("SELECT id FROM students WHERE key = ?", (key,)).fetchone()[0])


def _add(database: sqlite3.Connection, entry: Entry) -> bool:
    """An attempt is known by its ticks, since a judge that was restarted saw only some of them.

    Of two entries for one attempt, the one that ends later stands, or else the longer one.
    """
    span = {"reset_id": entry.reset_id, "first": entry.first_tick, "last": entry.last_tick}
    same = "reset_id = :reset_id AND first_tick <= :last AND last_tick >= :first"
    known = database.execute(
        f"SELECT student_id, last_tick, -first_tick FROM attempts WHERE {same} "  # noqa: S608
        "ORDER BY last_tick DESC",
        span,
    ).fetchone()
    if known and known[1:] >= (entry.last_tick, -entry.first_tick):
        if entry.recording:  # which may have been moved
            database.execute(
                f"UPDATE attempts SET entry = json_set(entry, '$.recording', :path) WHERE {same}",  # noqa: S608
                span | {"path": entry.recording},
            )
        return False
    database.execute(f"DELETE FROM attempts WHERE {same}", span)  # noqa: S608
    student_id = known[0] if known else _student_id(database, entry.student)
    # The name is kept in one place only, so that renaming leaves no trace of the old one.
    text = entry.model_copy(update={"student": ""}).model_dump_json(include=set(Entry.model_fields))
    database.execute(
        "INSERT INTO attempts VALUES (?, ?, ?, ?, ?, ?)",
        (student_id, *span.values(), entry.flown_at.timestamp(), text),
    )
    return not known
