"""Puts the parts together."""

import os
import sys
from pathlib import Path

VERSION = "0.2.0"

_HERE = Path(__file__).resolve().parent
# A wheel carries the apps inside this package, so that `coverage` does not overwrite coverage.py.
APPS_FOLDER = _HERE / "_apps" if (_HERE / "_apps").is_dir() else _HERE.parent

sys.path.insert(0, str(APPS_FOLDER))
# Murph's matrices are small and its threads many, so NumPy's own threads would only spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ["DJANGO_SETTINGS_MODULE"] = "murph_site.settings"
