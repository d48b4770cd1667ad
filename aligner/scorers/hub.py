"""Find a model's files, and say exactly which model they are."""

import hashlib
import json
import logging
import os
import re
from contextlib import suppress
from pathlib import Path

from aligner.core.errors import FatalScorerError, UsageError
from aligner.core.files import write_file
from aligner.core.installation import derived_folder

log = logging.getLogger(__name__)

_OTHER_FRAMEWORKS = ["onnx/*", "openvino/*", "*.onnx", "*.h5", "*.msgpack", "*.ot", "runs/*"]
_WEIGHT_SUFFIXES = (".safetensors", ".bin", ".pt")
_SAMPLED_ABOVE = 64 << 20
_COMMIT = re.compile("[0-9a-f]{40}")


def snapshot(name: str, revision: str | None = None) -> Path:
    """The model's folder. Once that is on disk the network is never asked."""
    if Path(name).is_dir():
        return Path(name)
    if not re.fullmatch(r"\w[\w.-]*(/[\w.-]+)?", name):
        raise UsageError(f"The model folder {name} does not exist. Check --model.")
    if revision is None or not _COMMIT.fullmatch(revision):
        return _downloaded(name, revision) or _download(name, revision)
    note = _note(name, revision)
    if folder := _noted(note):
        return folder
    folder = _downloaded(name, revision) or _download(name, revision)
    with suppress(OSError):
        paths = [folder, *folder.rglob("*")]
        write_file(str(note), json.dumps(list(map(str, paths))).encode(), durable=False)
    return folder


def pin(name: str, revision: str | None = None) -> str:
    """A commit for a model on the Hub; a digest of the files for a folder."""
    if Path(name).is_dir():
        return _folder_digest(Path(name))
    if revision and _COMMIT.fullmatch(revision):
        return revision
    return snapshot(name, revision).name


def fingerprint(folder: Path) -> str | None:
    """Tells a model from its fine-tuned kin, wherever it is kept: the start of each tensor."""
    path = folder / "model.safetensors"
    if not path.is_file():
        return None
    digest = hashlib.sha256()
    with path.open("rb", buffering=0) as file:
        header_size = int.from_bytes(file.read(8), "little")
        for name, tensor in sorted(json.loads(file.read(header_size)).items()):
            if name.startswith("encoder.layer."):
                file.seek(8 + header_size + tensor["data_offsets"][0])
                digest.update(file.read(64))
    return digest.hexdigest()[:16]


def _note(name: str, commit: str) -> Path:
    """It lists a whole download's folder and files. The hub's library is slow to import."""
    from huggingface_hub import constants

    place = json.dumps([os.path.abspath(constants.HF_HUB_CACHE), name, commit])
    return derived_folder("aligner-models", hashlib.sha256(place.encode()).hexdigest()[:16])


def _noted(note: Path) -> Path | None:
    with suppress(OSError, ValueError):
        folder, *paths = map(Path, json.loads(note.read_bytes()))
        if all(map(Path.exists, paths)):
            return folder
    return None


def _downloaded(name: str, revision: str | None) -> Path | None:
    """None too after an interrupted download, which the hub's library then takes up again."""
    from huggingface_hub import snapshot_download

    with suppress(OSError, ValueError):
        unneeded = [*_OTHER_FRAMEWORKS, "*pytorch_model.bin"]
        folder = Path(
            snapshot_download(
                name, revision=revision, ignore_patterns=unneeded, local_files_only=True
            )
        )
        if any(path.suffix in _WEIGHT_SUFFIXES for path in folder.rglob("*")):
            return folder
    return None


def _download(name: str, revision: str | None) -> Path:
    from huggingface_hub import snapshot_download

    try:
        ignored = _announce(name, revision)
        return Path(snapshot_download(name, revision=revision, ignore_patterns=ignored))
    except Exception as error:
        raise FatalScorerError(
            f"The model {name} is not on this machine and could not be downloaded "
            f"({str(error.__context__ or error).splitlines()[0]}). Check the name and the network, "
            f"or run `hf download {name} --local-dir FOLDER` where there is one, copy the folder "
            "here and pass --model FOLDER."
        ) from error


def _announce(name: str, revision: str | None) -> list[str]:
    """Say what will be fetched, and return the patterns of the files that are not needed."""
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    ignored = list(_OTHER_FRAMEWORKS)
    with disable_progress_bars():
        files = snapshot_download(name, revision=revision, ignore_patterns=ignored, dry_run=True)
    names = {file.filename for file in files}
    ignored += [
        found
        for found in names
        if found.endswith("pytorch_model.bin")
        and found.replace("pytorch_model.bin", "model.safetensors") in names
    ]
    size = sum(f.file_size or 0 for f in files if f.will_download and f.filename not in ignored)
    if size:
        log.warning("Downloading %s (%.0f MB) from Hugging Face, once.", name, size / 1e6)
    return ignored


def _folder_digest(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        if not path.is_file() or name.startswith("."):
            continue
        size = path.stat().st_size
        digest.update(f"{name}:{size}:".encode())
        with path.open("rb") as file:
            # Reading gigabytes would double the start-up, and training changes a tensor all over.
            for place in range(0, size, 1 << 18):
                file.seek(place)
                digest.update(file.read(1024 if size > _SAMPLED_ABOVE else 1 << 18))
    return digest.hexdigest()[:40]
