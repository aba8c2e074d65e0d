"""Which pictures a command reads, and where their results go."""

import os
from argparse import ArgumentTypeError
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from undiagram.formats import SUFFIXES, format_of
from undiagram.sources import IMAGE_SUFFIXES

STANDARD_INPUT = "-"


@dataclass(frozen=True)
class Job:
    source: Path | None  # None is standard input
    outputs: dict[str, Path | None]  # by format; None is standard output


def images_in(folder: Path) -> list[Path]:
    """Hidden files and folders are passed over: they hold thumbnails and resource forks."""

    def refuse(error: OSError) -> None:
        raise ArgumentTypeError(f"{error.filename}: {error.strerror}")

    found = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [
            Path(parent, name)
            for name in names
            if not name.startswith(".") and Path(name).suffix.lower() in IMAGE_SUFFIXES
        ]
    return sorted(found)


def _absolute(path: Path) -> Path:
    """Unlike ``resolve``, this lets a link keep its own name."""
    return Path(os.path.normpath(path.absolute()))


def _relative_names(inputs: list[str]) -> dict[Path | None, Path]:
    """Each picture's path below the folder that all the inputs share."""
    pictures, folders = dict[Path, Path](), []
    for path in (Path(name) for name in inputs if name != STANDARD_INPUT):
        folders.append(_absolute(path if path.is_dir() else path.parent))
        if not (found := images_in(path) if path.is_dir() else [path]):
            raise ArgumentTypeError(f"{path}: the folder holds no images")
        pictures |= {_absolute(picture): picture for picture in found}
    root = os.path.commonpath(folders) if folders else ""
    names: dict[Path | None, Path] = {picture: place.relative_to(root) for place, picture in pictures.items()}
    return names | ({None: Path("stdin")} if STANDARD_INPUT in inputs else {})


def _stems(names: dict[Path | None, Path]) -> dict[Path | None, str]:
    """Names without their extensions, except where that would make two alike, even on a disk that ignores case."""
    stems = {source: str(name.parent / name.stem) for source, name in names.items()}
    while True:
        counts = Counter(stem.casefold() for stem in stems.values())
        longer = {
            source: str(names[source])
            for source, stem in stems.items()
            if counts[stem.casefold()] > 1 and stem != str(names[source])
        }
        if not longer:
            return stems
        stems |= longer


def _format_named_by(output: str) -> str:
    try:
        return format_of(Path(output))
    except ValueError:
        if output.lower().endswith(".json"):
            raise ArgumentTypeError(f"{output}: say which JSON with --to graph, dpg or ai2d") from None
        return "mermaid"


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


def _refuse_overwriting(jobs: list[Job]) -> None:
    inputs = {_identity(job.source) for job in jobs if job.source} - {None}
    outputs = Counter(path for job in jobs for path in job.outputs.values() if path)
    for path, count in outputs.items():
        if count > 1:
            raise ArgumentTypeError(f"{path}: two inputs would be written to this file")
        if _identity(path) in inputs or (path.suffix.lower() in IMAGE_SUFFIXES):
            raise ArgumentTypeError(f"{path}: a result may not overwrite an input or take an image's name")


def plan_jobs(inputs: list[str], formats: list[str] | None, output: str | None) -> list[Job]:
    names = _relative_names(inputs)
    is_single = len(names) == 1 and len(formats or ()) < 2
    if output is None or output == "-":
        if not is_single:
            raise ArgumentTypeError("several pictures or formats need a folder: add -o FOLDER")
        return [Job(source, dict.fromkeys(formats or ["mermaid"])) for source in names]
    target = Path(output)
    is_file = not target.is_dir() and not output.endswith(("/", os.sep)) and (bool(target.suffix) or target.exists())
    if is_file and is_single and not Path(inputs[0]).is_dir():
        jobs = [Job(source, {formats[0] if formats else _format_named_by(output): target}) for source in names]
    elif target.exists() and not target.is_dir():
        raise ArgumentTypeError(f"{output}: this is a file, and several results need a folder")
    else:
        jobs = [
            Job(source, {format: target / (stem + SUFFIXES[format]) for format in formats or ["mermaid"]})
            for source, stem in _stems(names).items()
        ]
    _refuse_overwriting(jobs)
    return jobs
