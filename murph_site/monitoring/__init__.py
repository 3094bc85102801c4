"""How Murph is doing: health, status, heartbeat and logs."""
