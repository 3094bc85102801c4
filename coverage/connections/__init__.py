"""The links to the chat platforms: events, health, and what was missed."""
