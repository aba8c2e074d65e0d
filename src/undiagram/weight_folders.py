"""Where the models lie. A user's folder need hold only those that were trained; the shipped ones fill the gaps."""

import hashlib
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Literal, get_args

from undiagram.errors import InputError

Device = Literal["cpu", "cuda"]
DEVICES: tuple[Device, ...] = get_args(Device)
SHIPPED = Path(__file__).parent / "weights"
# These are never trained, so no other folder has them.
FINDER, RECOGNISER = SHIPPED / "ocr_det_8bit.onnx", SHIPPED / "recogniser.onnx"
DETECTOR, SCORERS, PARSER = "detector.onnx", "scorers", "parser"
MARKERS = "markers.onnx"
DETECTOR_IN_INTEGERS = "detector_8bit.onnx"
CLASSIFIER, WARNINGS = "kinds", "warnings"
ANSWERING, READER, DQA, DQA_IMAGE = "answering", "reader.onnx", "dqa.onnx", "dqa-image.onnx"
_USED_BY_A_PARSE = (SCORERS, PARSER, CLASSIFIER, WARNINGS)


def original_ocr() -> tuple[Path, Path] | None:
    """The text finder and the recogniser in floats, where a release of RapidOCR that has them is installed."""
    if not (package := find_spec("rapidocr")) or not package.origin:
        return None
    finder, recogniser = (Path(package.origin).parent / f"models/PP-OCRv6_{job}_small.onnx" for job in ("det", "rec"))
    return (finder, recogniser) if finder.exists() and recogniser.exists() else None


def digest_of(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


@dataclass(frozen=True)
class Weights:
    folder: Path = SHIPPED
    device: Device = "cpu"  # for the networks that look at pixels
    language: str | None = None  # Tesseract's packs, which then read text beside our recogniser

    @classmethod
    def checked(cls, folder: Path | None) -> "Weights":
        if folder is None:
            return cls()
        if not cls(folder).files:
            cause = "it holds no weights that undiagram train wrote" if folder.is_dir() else "no such folder"
            raise InputError(f"{folder}: {cause}")
        return cls(folder.absolute())

    @property
    def files(self) -> list[Path]:
        patterns = (DETECTOR, MARKERS, *(f"{part}/*.onnx" for part in (*_USED_BY_A_PARSE, ANSWERING)))
        return sorted(path for pattern in patterns for path in self.folder.glob(pattern))

    @property
    def detector(self) -> Path:
        return (self.folder if (self.folder / DETECTOR).exists() else SHIPPED) / DETECTOR

    @property
    def markers(self) -> Path:
        return (self.folder if (self.folder / MARKERS).exists() else SHIPPED) / MARKERS

    def answering(self, name: str) -> Path:
        return (self.folder if (self.folder / ANSWERING / name).exists() else SHIPPED) / ANSWERING / name

    def parser_digest(self) -> str:
        """Changes with any model that a parse uses."""
        folders = (folder for part in _USED_BY_A_PARSE for folder in reversed(self.folders(part)))
        models = {(path.parent.name, path.name): path for folder in folders for path in folder.glob("[!.]*.onnx")}
        digest = hashlib.sha256(self.detector.read_bytes())
        digest.update(self.markers.read_bytes())
        for name in sorted(models):
            digest.update(models[name].read_bytes())
        return digest.hexdigest()

    def folders(self, part: str) -> tuple[Path, Path]:
        return self.folder / part, SHIPPED / part
