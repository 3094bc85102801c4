"""`murph`, with short leases and, if FAULT is set, a signal to itself at one point of a message's way.

FAULT is `SIGNAL before|after module:function`.
"""

import os
import signal
from datetime import timedelta
from pkgutil import resolve_name

import django

from murph_site.cli import main

django.setup()
jobs = resolve_name("integrations.jobs.jobs")
jobs.LEASE, jobs.REWAKE_SECONDS = timedelta(seconds=4), 2
resolve_name("coverage.delivery.sending").LANDING_SECONDS = 1

if fault := os.environ.get("FAULT"):
    name, moment, target = fault.split()
    module, _, path = target.partition(":")
    *parents, attribute = path.split(".")
    owner = resolve_name(f"{module}:{'.'.join(parents)}")
    original = getattr(owner, attribute)

    def once(*arguments, **options):
        setattr(owner, attribute, original)
        result = original(*arguments, **options) if moment == "after" else None
        signal.raise_signal(signal.Signals[name])
        return result if moment == "after" else original(*arguments, **options)

    setattr(owner, attribute, once)

main()
