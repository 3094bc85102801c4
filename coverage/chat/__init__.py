"""What Murph says and does in chat besides answering: commands, buttons, notices and alerts."""
