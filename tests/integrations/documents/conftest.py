import pytest

from integrations.documents.converting import convert
from integrations.documents.formats.files import Provenance


@pytest.fixture(scope="session")
def read():
    """A file's Markdown."""

    def markdown(name, content, **origin):
        return convert(content.encode() if isinstance(content, str) else content, name, Provenance(**origin)).markdown

    return markdown
