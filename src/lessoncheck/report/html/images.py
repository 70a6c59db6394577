"""Embed an image as a data address, but only if it really is one."""

import base64
import io
import re
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

from lessoncheck.model.lesson import Emission

MAX_BYTES = 5 * 2**20  # ten times a detailed figure; a page may hold hundreds
_UNUSABLE = "which is not a PNG, JPEG, GIF, WebP or SVG of at most 5 MiB"
_RASTER_FORMATS = ("PNG", "JPEG", "GIF", "WEBP")
_SVG = "{http://www.w3.org/2000/svg}"
_DRAWING = """svg g defs symbol use path rect circle ellipse line polyline polygon text tspan
    clipPath mask marker pattern linearGradient radialGradient stop image style switch"""
_SVG_TAGS = {_SVG + name for name in _DRAWING.split()}
_LOADS = re.compile(r"""url\((?!['"]?#)|@import|image-set|javascript:|\\""", re.IGNORECASE)
_WITHIN_SVG = ("#", "data:image/png;", "data:image/jpeg;")


def figure_of(emission: Emission) -> str | None:
    for kind in ("image/png", "image/jpeg", "image/gif"):
        if kind in emission.rich:
            return _from_base64(emission.rich[kind])
    svg = emission.rich.get("image/svg+xml")
    return _address(svg.encode(errors="replace")) if svg else None


def image_at(source: str, lesson: Path) -> str:
    """The address of an image that a lesson holds or names, or else a clause that says why not."""
    if source.startswith("data:"):
        return _from_base64(source.partition(";base64,")[2]) or _UNUSABLE
    if source.startswith("attachment:"):
        return "which is attached to its cell"
    if re.match(r"(?i)https?:|//", source):
        return "which is on the web"
    try:
        folder = lesson.resolve().parent
        project, name = _project(folder), unquote(re.split("[?#]", source)[0])
        path = (project / name.lstrip("/") if name.startswith("/") else folder / name).resolve()
        if not path.is_relative_to(project):
            return "which lies outside the project"
        if path.is_file():
            with path.open("rb") as file:
                return _address(file.read(MAX_BYTES + 1)) or _UNUSABLE
    except (OSError, ValueError, RuntimeError):  # too long, a null byte, a loop of links
        return "which cannot be opened"
    return "which was not found"


def _project(folder: Path) -> Path:
    for parent in (folder, *folder.parents):
        if parent == Path.home():  # a repository of dotfiles does not make a home a project
            break
        if (parent / ".git").exists() or (parent / "pyproject.toml").exists():
            return parent
    return folder


def _from_base64(text: str) -> str | None:
    try:
        return _address(base64.b64decode(text))
    except ValueError:
        return None


def _address(content: bytes) -> str | None:
    if len(content) > MAX_BYTES:
        return None
    kind = _raster_kind(content)
    if kind is None:
        kind, content = "svg+xml", _drawing_only(content)
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}" if content else None


def _raster_kind(content: bytes) -> str | None:
    from PIL import Image

    try:
        with Image.open(io.BytesIO(content), formats=_RASTER_FORMATS) as image:
            image.verify()
            return str(image.format).lower()
    except Exception:  # Pillow has no one class for a damaged file
        return None


def _drawing_only(content: bytes) -> bytes:
    """An SVG's shapes and text, or nothing. Browsers run no script in an `img`, but a reader
    may open the image by itself."""
    try:
        root = ElementTree.fromstring(content)
        if root.tag != f"{_SVG}svg":
            return b""
        for element in root.iter():
            element[:] = [child for child in element if child.tag in _SVG_TAGS]
            if element.tag == f"{_SVG}style" and _LOADS.search("".join(element.itertext())):
                element.clear()
            element.attrib = {
                name: value for name, value in element.items() if _is_inert(name, value)
            }
        return bytes(ElementTree.tostring(root, encoding="utf-8"))
    except (ElementTree.ParseError, ValueError, LookupError, RecursionError):
        return b""


def _is_inert(name: str, value: str) -> bool:
    if name.endswith("href"):
        return value.startswith(_WITHIN_SVG)
    return not name.lower().startswith("on") and not _LOADS.search(value)
