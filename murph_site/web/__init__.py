"""The admin's frame: its sidebar, its WebSocket and the proxy in front of it."""
