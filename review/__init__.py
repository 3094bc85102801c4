"""What people decide, and what Murph learns from it."""
