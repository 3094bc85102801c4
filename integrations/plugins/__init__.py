"""The hooks that built-in parts and plugins register through."""

import pluggy

hookimpl = pluggy.HookimplMarker("murph")
