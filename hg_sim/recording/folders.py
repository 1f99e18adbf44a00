"""Where a recording goes."""

import itertools
import os
from datetime import datetime
from pathlib import Path

from hg_common.errors import InputError

DEFAULT_PARENT = Path("flights")


def recording_folder(wanted: Path | None) -> Path:
    """A folder that a bag can be written to, not yet made. The default is named after the time."""
    folder = _unused_default() if wanted is None else wanted.absolute()
    try:
        existing = next(path for path in (folder, *folder.parents) if path.exists())
        if not existing.is_dir():
            raise InputError(f"{folder}: cannot be recorded to, since {existing} is a file")
        if existing == folder and any(folder.iterdir()):
            raise InputError(
                f"{folder}: is not empty, and a recording is never overwritten; name a new folder"
            )
    except OSError as error:
        raise InputError(f"{folder}: cannot be recorded to: {error.strerror}") from None
    if not os.access(existing, os.W_OK | os.X_OK):
        raise InputError(f"{folder}: cannot be recorded to, since {existing} is read-only")
    return folder


def _unused_default() -> Path:
    name = datetime.now().astimezone().strftime("%Y-%m-%d_%H-%M-%S")
    names = itertools.chain([name], (f"{name}_{number}" for number in itertools.count(2)))
    folders = (DEFAULT_PARENT.absolute() / each for each in names)
    return next(folder for folder in folders if not folder.exists())
