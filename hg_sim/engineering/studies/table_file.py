"""A study's CSV file, which grows row by row, so that an interrupted batch can resume."""

import csv
import io
import re
from pathlib import Path
from typing import Generic

from pydantic import ValidationError

from hg_common.errors import InputError
from hg_common.files import read_text, replacing
from hg_sim.engineering.studies.study import RowT, Study

_MAX_BYTES = 256 * 1024 * 1024


class TableFile(Generic[RowT]):
    """Keeps the rows of other batches, and refuses a file that holds anything but rows."""

    def __init__(self, path: Path, study: Study[RowT]) -> None:
        self._path = path
        self._row_type = study.row_type
        self._columns = list(study.row_type.model_fields)
        self._planned = {row.inputs(): row for row in study.plan()}
        self._found = {
            inputs: row
            for inputs, row in self._stored().items()
            if inputs not in self._planned or study.can_reuse(self._planned[inputs], row)
        }
        self._write()

    @property
    def rows(self) -> list[RowT]:
        """This batch's rows that the file held when it was last rewritten, in planned order."""
        return [self._found[inputs] for inputs in self._planned if inputs in self._found]

    @property
    def missing(self) -> list[RowT]:
        return [row for inputs, row in self._planned.items() if inputs not in self._found]

    @property
    def others(self) -> list[RowT]:
        return [row for inputs, row in self._found.items() if inputs not in self._planned]

    def append(self, row: RowT) -> None:
        try:
            with self._path.open("a", encoding="utf-8", newline="") as file:
                csv.writer(file, lineterminator="\n").writerow(row.cells())
        except OSError as error:
            raise InputError(f"{self._path}: cannot be written: {error.strerror}") from None

    def rewrite(self) -> None:
        """Rewrite the file in planned order, so that it never depends on the workers' timing."""
        self._found = self._stored()
        self._write()

    def _write(self) -> None:
        with (
            replacing(self._path) as scratch,
            scratch.open("w", encoding="utf-8", newline="") as file,
        ):
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow(self._columns)
            writer.writerows(row.cells() for row in (*self.others, *self.rows))

    def _stored(self) -> dict[tuple[str, ...], RowT]:
        """The file's rows, by their inputs."""
        text = read_text(self._path, max_bytes=_MAX_BYTES) if self._path.is_file() else ""
        if text and not re.match(rf"{','.join(self._columns)}(?![^\r\n])", text):
            raise self._foreign(f"its first line is not {','.join(self._columns[:3])},...")
        try:
            lines = list(csv.reader(io.StringIO(text, newline=None)))
        except csv.Error as error:
            raise self._foreign(str(error)) from None
        if lines[1:] and not text.endswith("\n") and self._may_be_cut_short(lines[-1]):
            lines.pop()
        rows = {}
        for number, cells in enumerate(lines[1:], start=2):
            if row := self._parsed(cells):
                rows[row.inputs()] = row
            elif any(cells):
                raise self._foreign(f"line {number} is not one of its rows")
        return rows

    def _may_be_cut_short(self, cells: list[str]) -> bool:
        row = self._parsed(cells)
        return row is None or row.inputs() in self._planned

    def _parsed(self, cells: list[str]) -> RowT | None:
        if len(cells) != len(self._columns):
            return None
        try:
            return self._row_type.model_validate(
                {name: cell or None for name, cell in zip(self._columns, cells, strict=True)}
            )
        except ValidationError:
            return None

    def _foreign(self, why: str) -> InputError:
        return InputError(
            f"{self._path}: is not this study's table as it was written: {why}; name another file"
        )
