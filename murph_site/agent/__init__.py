"""Murph Agent: guided help on the host. It reads through tools, and changes nothing without a person's yes."""
