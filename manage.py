#!/usr/bin/env python
"""Django's own commands. Murph's are under `murph`."""

from django.core.management import execute_from_command_line

import murph_site  # noqa: F401  (names the settings and finds the apps)

if __name__ == "__main__":
    execute_from_command_line()
