"""What went wrong in a plugin. A fault at run time is kept in the home, where every process can report it."""

import logging
import traceback
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from django.utils import timezone

from integrations.errors import MurphError, ServiceError
from integrations.host import home
from integrations.text.secrets import mask
from integrations.text.words import storable

logger = logging.getLogger(__name__)

MESSAGE_CHARACTERS = 400


class PluginError(ServiceError):
    """A plugin failed. Murph goes on without what it would have done."""


@dataclass(frozen=True)
class Origin:
    """One version of one plugin."""

    name: str
    version: str
    # Its file or folder, or its module if it was installed.
    location: Path | str

    def explain(self, error: BaseException) -> str:
        """The error, with the line of the plugin's own that it came from."""
        if isinstance(error, MurphError):
            return mask(str(error))
        own = str(self.location) if isinstance(self.location, Path) else self.location.partition(".")[0]
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if own in frame.filename]
        where = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
        return f"{type(error).__name__}: {storable(mask(str(error)))[:MESSAGE_CHARACTERS]}{where}"

    def record(self, fault: str) -> None:
        logger.error("The plugin %s failed: %s", self.name, fault)
        with suppress(OSError):
            self._file().parent.mkdir(exist_ok=True)
            home.write_private(self._file(), f"{self.version}\nAt {timezone.now():%Y-%m-%d %H:%M} UTC, {fault}")

    def last_fault(self) -> str:
        """The plugin's latest error, which an edit or a reload clears."""
        try:
            version, _, fault = self._file().read_text(encoding="utf-8").partition("\n")
        except OSError:
            return ""
        return fault if version == self.version else ""

    def _file(self) -> Path:
        return home.folder() / "plugin-faults" / self.name
