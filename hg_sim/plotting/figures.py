"""Matplotlib figures that are saved to a file or embedded in a page."""

import base64
import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure

from hg_common.errors import InputError
from hg_common.files import replacing

_FORMATS = ("png", "svg", "pdf")


def picture_format(path: Path) -> str:
    kind = path.suffix.lower().lstrip(".")
    if kind not in _FORMATS:
        raise InputError(f"{path}: a picture's name should end in .{', .'.join(_FORMATS)}")
    return kind


@contextmanager
def figure_file(path: Path, size_inches: tuple[float, float]) -> Iterator[Figure]:
    """A figure to draw on, saved when the block ends."""
    kind = picture_format(path)
    with _blank_figure(size_inches) as figure:
        yield figure
        with replacing(path) as scratch:
            figure.savefig(scratch, format=kind)


def as_data_url(draw: Callable[[Figure], None], size_inches: tuple[float, float]) -> str:
    """Return the drawing as an SVG data URL, so that a page needs no second file."""
    drawing = io.BytesIO()
    with _blank_figure(size_inches) as figure:
        draw(figure)
        figure.savefig(drawing, format="svg")
    return f"data:image/svg+xml;base64,{base64.b64encode(drawing.getvalue()).decode()}"


@contextmanager
def _blank_figure(size_inches: tuple[float, float]) -> Iterator[Figure]:
    # Text between dollar signs is not set as maths. An SVG holds its text as text, so that the
    # viewer's fonts can show a name in any script.
    with rc_context({"text.parse_math": False, "svg.fonttype": "none"}):
        yield Figure(size_inches, dpi=130, layout="constrained")
