"""The files on a question. They are part of what was asked, and never evidence."""

import io
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from integrations.channels.base import Attaching, Attachment, Platform
from integrations.channels.payloads import as_code
from integrations.documents.decoding import decode
from integrations.errors import MurphError
from integrations.jobs.pending import Pending
from integrations.providers.base import Image
from integrations.text.secrets import mask
from integrations.text.words import storable

FILES = 4
SECONDS = 15
# Providers take 5 MB of base64, and 8,000 pixels a side.
FILE_BYTES, IMAGE_PIXELS = 3_750_000, 8000
IMAGE_FORMATS = ("PNG", "JPEG", "GIF", "WEBP")
# Of a longer text, its start and its end are read.
HEAD_CHARACTERS, TAIL_CHARACTERS = 2000, 4000

_TEXT_TYPE = re.compile(r"text/(?!html|rtf)|application/(?:json|xml|x-yaml|yaml|x-sh)\b")
_TEXT_NAME = re.compile(r"\.(?:log|txt|out|ya?ml|toml|ini|conf)$", re.IGNORECASE)


@dataclass
class Attached:
    texts: list[str] = field(default_factory=list)
    images: list[Image] = field(default_factory=list)
    # For each of the others, its name and why.
    unread: list[str] = field(default_factory=list)


def read(files: Sequence[Attachment], platform: Platform, workspace: str, *, sees: bool) -> Attached:
    def start(number: int, file: Attachment) -> Pending[str | Image]:
        return Pending("attachments", lambda: _read(number, file, platform, workspace, sees=sees), SECONDS)

    found = Attached()
    reads = [start(number, file) for number, file in enumerate(files[: 2 * FILES])]
    for file, pending in zip(files, reads, strict=False):
        try:
            content = pending.result()
        except MurphError as error:
            found.unread.append(f"{file.name}: {error}")
            continue
        if isinstance(content, Image):
            found.images.append(content)
        else:
            found.texts.append(content)
    return found


def _read(number: int, file: Attachment, platform: Platform, workspace: str, *, sees: bool) -> str | Image:
    is_image = file.media_type.startswith("image/")
    is_text = _TEXT_TYPE.match(file.media_type) or _TEXT_NAME.search(file.name)
    if number >= FILES:
        raise MurphError(f"Murph reads the first {FILES} files.")
    if is_image and not sees:
        raise MurphError("No model that can see is in use.")
    # A file of no known type may still be either.
    if not isinstance(platform, Attaching) or (file.media_type and not (is_image or is_text)):
        raise MurphError("Murph reads only images and plain text.")
    data = platform.download(workspace, file, FILE_BYTES)
    if is_text:
        return _text(data)
    if not sees:
        raise MurphError("It is not plain text, and no model that can see is in use.")
    return _image(data)


def _text(data: bytes) -> str:
    text = mask(storable(decode(data, "It")))
    if len(text) > HEAD_CHARACTERS + TAIL_CHARACTERS:
        text = f"{text[:HEAD_CHARACTERS]}\n[...]\n{text[-TAIL_CHARACTERS:]}"
    return as_code(text)


def _image(data: bytes) -> Image:
    """An image, checked by its header. A provider refuses the whole request over a wrong type or size."""
    from PIL import Image as Pillow

    try:
        with Pillow.open(io.BytesIO(data), formats=IMAGE_FORMATS) as opened:
            kind, size = str(opened.format).lower().replace("mpo", "jpeg"), max(opened.size)
    except (OSError, Pillow.DecompressionBombError) as error:
        raise MurphError("It is not a PNG, JPEG, GIF or WebP image.") from error
    if size > IMAGE_PIXELS:
        raise MurphError(f"It is over {IMAGE_PIXELS:,} pixels long.")
    return Image(f"image/{kind}", data)
