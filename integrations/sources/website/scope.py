"""Which addresses belong to a site. A page's key is its path below the site's address."""

from urllib.parse import SplitResult, quote, unquote, urlsplit

HOME = "/"
MAX_KEY = 500

_PORTS = {"http": 80, "https": 443}


class CrawlScope:
    def __init__(self, url: str) -> None:
        parts = urlsplit(url)
        folder, _, last = unquote(parts.path).rpartition("/")
        # People paste the address of the first page.
        is_page = last.lower().endswith((".html", ".htm"))
        self._folder = f"{folder}/" if is_page or not last else f"{folder}/{last}/"
        self._origin, self.origin = _origin(parts), f"{parts.scheme}://{parts.netloc}"
        self.start = last if is_page else HOME
        self.url = self.address(HOME)

    def key(self, url: str) -> str | None:
        """A page's key, or None for an address that is not below the site's."""
        if not self.is_on_host(url):
            return None
        path = unquote(urlsplit(url).path)
        if f"{path}/" == self._folder:
            return HOME
        if not path.startswith(self._folder) or len(path) > MAX_KEY or not path.isprintable():
            return None
        # Servers differ in what they take for a step up, so nothing like one is asked for.
        if "\\" in path or "//" in path or any(step == "." or step.startswith("..") for step in path.split("/")):
            return None
        return path.removeprefix(self._folder) or HOME

    def address(self, key: str) -> str:
        return self.origin + quote(self._folder + ("" if key == HOME else key), safe="/:@!$&'*+,;=")

    def is_on_host(self, url: str) -> bool:
        try:
            return _origin(urlsplit(url)) == self._origin
        except ValueError:
            return False


def _origin(parts: SplitResult) -> tuple[object, ...]:
    return parts.scheme, parts.username, parts.hostname, parts.port or _PORTS.get(parts.scheme)
