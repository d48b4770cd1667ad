"""Show one of several sets of files under a fixed name, with whatever the storage offers.

symbolic links   the pointer is a link to a folder of links, and is replaced in one step
none             it is a folder of hard links or copies, and is missing between two renames
an object store  it holds the record alone, which names the files
"""

import os
import secrets
import shutil
from collections.abc import Callable, Mapping
from contextlib import suppress

from aligner.core import files
from aligner.core.locations import folder_of, is_uri, join, name_of

# Where each file lies, by its path below the pointer.
Contents = Mapping[str, str]


def prepare(folder: str, contents: Contents) -> None:
    """Fill the folder that a symbolic link will point to, where there can be one."""
    if not is_uri(folder) and _has_symbolic_links(folder):
        _fill(folder, contents, _link_relatively)


def point(pointer: str, record: str, contents: Contents) -> str | None:
    """Show the prepared folder of `record`. Returns where a folder in the way was moved to."""
    if is_uri(pointer):
        files.write_file(join(pointer, name_of(record)), files.read_file(record))
        return None
    folder, top = folder_of(record), folder_of(pointer)
    staged = _beside(folder)
    if _has_symbolic_links(folder):
        os.symlink(os.path.relpath(folder, top), staged, target_is_directory=True)
    else:
        _fill(staged, {**contents, name_of(record): record}, _copy)
    aside = None
    try:
        os.replace(staged, pointer)
    except OSError:
        # No folder can be replaced in one step, and on Windows no link to one either.
        with suppress(FileNotFoundError):
            os.rename(pointer, aside := _beside(folder))
        try:
            os.rename(staged, pointer)
        except OSError:
            # Another process may have got into the gap. The caller sees what is shown now.
            if not os.path.lexists(pointer):
                raise
    files.sync_folder(top)
    return aside


def target_of(pointer: str) -> str | None:
    """What a symbolic link says; empty for anything else on a disk, and None for nothing."""
    if os.path.islink(pointer):
        return os.readlink(pointer).replace(os.sep, "/")
    return "" if os.path.exists(pointer) else None


def _beside(folder: str) -> str:
    return f"{folder}.{secrets.token_hex(4)}"


def _has_symbolic_links(folder: str) -> bool:
    os.makedirs(folder, exist_ok=True)
    try:
        os.symlink(".", probe := _beside(folder), target_is_directory=True)
    except (OSError, NotImplementedError):
        return False
    os.unlink(probe)
    return True


def _fill(folder: str, contents: Contents, otherwise: Callable[[str, str], None]) -> None:
    parents = {folder_of(join(folder, name)) for name in contents}
    for parent in parents:
        os.makedirs(parent, exist_ok=True)
    for name, source in contents.items():
        try:
            os.link(source, join(folder, name))
        except (OSError, NotImplementedError):
            otherwise(source, join(folder, name))
    for parent in {*parents, *map(folder_of, contents.values()), folder, folder_of(folder)}:
        files.sync_folder(parent)


def _link_relatively(source: str, link: str) -> None:
    os.symlink(os.path.relpath(source, folder_of(link)), link)


def _copy(source: str, copy: str) -> None:
    with open(source, "rb") as original, open(copy, "wb") as file:
        shutil.copyfileobj(original, file)
        file.flush()
        os.fsync(file.fileno())
