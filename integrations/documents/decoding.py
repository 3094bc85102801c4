"""Bytes as text, however they were saved."""

from integrations.errors import MurphError


def decode(data: bytes, name: str = "", *, charset: str = "", is_html: bool = False) -> str:
    """Goes by the byte order mark, then UTF-8, then the charset that a server or a page declares, then Windows-1252.

    Guessing from letter frequencies is no option: in a short file it turns a pound sign into a Polish letter.
    """
    import webencodings
    from bs4.dammit import EncodingDetector, UnicodeDammit

    declared = webencodings.lookup(charset or EncodingDetector.find_declared_encoding(data, is_html) or "")
    encodings = ["utf-8", *([declared.codec_info.name] if declared else []), "windows-1252"]
    text = UnicodeDammit(data, user_encodings=encodings).unicode_markup or ""
    if "\0" in text:
        raise MurphError(f"{name} is not text in an encoding that Murph reads. Save it as UTF-8.".strip())
    return text.replace("\r\n", "\n").replace("\r", "\n")
