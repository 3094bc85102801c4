"""The HTTP API. Each module under `routes` has a `router`."""
