"""Packs fonts, pictures, words and page layouts into the one file that the generator reads."""

import gzip
import io
import json
import os
import random
import re
import subprocess
import zipfile
from collections.abc import Iterator
from pathlib import Path

import resvg_py
from PIL import Image
from tqdm import tqdm

_FONTS = (
    "LiberationSans-Regular", "LiberationSans-Bold", "LiberationSans-Italic", "LiberationSerif-Regular",
    "LiberationSerif-Bold", "LiberationSerif-Italic", "LiberationMono-Regular", "DejaVuSans", "DejaVuSans-Bold",
    "DejaVuSerif", "Carlito-Regular", "Carlito-Bold", "Caladea-Regular", "ComicNeue-Regular", "ComicNeue-Bold",
    "Humor-Sans", "OpenSans-Regular", "OpenSans-Semibold", "OpenSans-Light", "OpenSans-CondBold", "Roboto-Regular",
    "Roboto-Black", "RobotoCondensed-Regular", "wqy-microhei",
)  # fmt: skip
_CLIP_ART = (
    "animals", "plants", "food", "people", "science", "tools", "buildings", "transportation", "electronics", "office",
    "containers",
)  # fmt: skip
_ICON_SETS = {  # name: (kind of picture, how many)
    "noto": ("art", 500),
    "fluent-emoji-flat": ("art", 300),
    "logos": ("icon", 350),
    "flat-color-icons": ("icon", 150),
    "carbon": ("glyph", 300),
    "tabler": ("glyph", 200),
    "healthicons": ("glyph", 150),
}
# Pictures that look like arrows or plain shapes would teach the opposite of their label,
# and the endless variants of people would crowd out everything else.
_UNSUITABLE = re.compile(
    r"arrow|freccia|chevron|caret|flag|button|keycap|square|circle|skin|tone|man\b|person|family|face|"
    r"letter|number|left|right|\bup\b|down|line\b|clock|oclock|thirty|couple|kiss"
)
_NAMESPACES = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
_LARGEST_SOURCE = 4_000_000


def pack_assets(pack: Path, share: Path, node_modules: Path, layouts: Path | None) -> None:
    """Write the asset pack from Debian's ``share`` folder, npm's packages and optional draw.io pages."""
    fonts = {path.stem: path for path in sorted((share / "fonts").rglob("*.[ot]t[fc]"))}
    if missing := [name for name in _FONTS if name not in fonts]:
        raise FileNotFoundError(f"{share / 'fonts'} lacks the fonts {', '.join(missing)}")
    words = [word for word in (share / "dict/american-english").read_text("utf-8").split() if word.isalpha()]
    with zipfile.ZipFile(pack, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in _FONTS:
            archive.write(fonts[name], f"fonts/{name}")
        archive.writestr("words.txt", "\n".join(words))
        archive.writestr("pages.jsonl", _lay_out(layouts, node_modules) if layouts else "")
        for pictures in (_clip_art(share / "openclipart/png"), _icons(node_modules / "@iconify-json")):
            for name, picture in tqdm(pictures, unit=" pictures", disable=None):
                if encoded := _trim_and_encode(picture):
                    archive.writestr(f"{name}.webp", encoded)


def _clip_art(root: Path) -> Iterator[tuple[str, Image.Image]]:
    for category in _CLIP_ART:
        for number, path in enumerate(sorted((root / category).rglob("*.png"))):
            if path.is_symlink() or _UNSUITABLE.search(path.stem) or path.stat().st_size > 400_000:
                continue
            try:
                picture = Image.open(path)
            except Image.DecompressionBombError:
                continue
            if picture.width * picture.height <= _LARGEST_SOURCE:
                kind = "nature" if category in ("animals", "plants", "food") else "art"
                yield f"{kind}/{category}-{number}", picture


def _icons(root: Path) -> Iterator[tuple[str, Image.Image]]:
    for set_name, (kind, count) in _ICON_SETS.items():
        icon_set = json.loads((root / set_name / "icons.json").read_text("utf-8"))
        names = [name for name in icon_set["icons"] if not _UNSUITABLE.search(name)]
        for name in random.Random(0).sample(names, min(count, len(names))):
            icon = icon_set | icon_set["icons"][name]
            width, height = icon.get("width", 16), icon.get("height", 16)
            if width < 1.6 * height:  # wider logos spell out a name
                svg = f'<svg {_NAMESPACES} viewBox="0 0 {width} {height}">{icon["body"]}</svg>'
                png = resvg_py.svg_to_bytes(svg_string=svg, width=160 if kind == "art" else 96, skip_system_fonts=True)
                yield f"{kind}/{set_name}-{name}", Image.open(io.BytesIO(bytes(png)))


def _trim_and_encode(picture: Image.Image) -> bytes | None:
    picture = picture.convert("RGBA")
    picture = picture.crop(picture.getchannel("A").point(lambda alpha: 255 * (alpha > 40)).getbbox())
    if min(picture.size) < max(24, max(picture.size) / 4):
        return None
    picture.thumbnail((320, 320))
    encoded = io.BytesIO()
    picture.save(encoded, "WEBP", quality=72, method=2)
    return encoded.getvalue()


def _lay_out(layouts: Path, node_modules: Path) -> bytes:
    return subprocess.run(
        ["node", Path(__file__).with_name("drawio_layout.cjs")],
        input=gzip.decompress(layouts.read_bytes()),
        env=os.environ | {"NODE_PATH": str(node_modules.resolve())},
        stdout=subprocess.PIPE,
        check=True,
    ).stdout
