"""The pages that a site's sitemaps name. Their dates are ignored, since generators give that of the build."""

import zlib
from collections.abc import Iterator

from integrations.errors import MurphError, NotFound, ServiceError
from integrations.sources.remote import Report
from integrations.sources.website.client import Client
from integrations.sources.website.scope import CrawlScope

MAX_SITEMAPS = 20
MAX_UNPACKED_BYTES = 50_000_000


def keys(client: Client, scope: CrawlScope, report: Report) -> Iterator[str]:
    named = [scope.address("sitemap.xml"), *client.robots().sitemaps]
    wanted = list(dict.fromkeys(filter(scope.is_on_host, named)))
    for url in wanted:
        try:
            sitemaps, pages = _entries(client.file(url).content)
        except NotFound:
            continue
        except MurphError as error:
            if isinstance(error, ServiceError) and error.wait:
                raise
            report.gap(f"A sitemap could not be read. {error}")
            continue
        wanted += [each for each in dict.fromkeys(sitemaps) if each not in wanted][: max(MAX_SITEMAPS - len(wanted), 0)]
        yield from filter(None, map(scope.key, pages))


def _entries(data: bytes) -> tuple[list[str], list[str]]:
    """Further sitemaps, and pages. Some sites answer any address with their home page, which has neither."""
    from lxml import etree

    try:
        if data.startswith(b"\x1f\x8b"):
            data = zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(data, MAX_UNPACKED_BYTES)
        root = etree.fromstring(data.strip(), etree.XMLParser(resolve_entities=False, no_network=True))
    except (zlib.error, etree.XMLSyntaxError):
        return [], []
    sitemaps, pages = (root.iterfind(f"{{*}}{kind}/{{*}}loc") for kind in ("sitemap", "url"))
    return [(each.text or "").strip() for each in sitemaps], [(each.text or "").strip() for each in pages]
