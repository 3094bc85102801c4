"""Outside services, on loopback, for the real SDKs to talk to."""
