"""What Murph learns from people's decisions."""
