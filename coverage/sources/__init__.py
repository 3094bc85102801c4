"""The sources that live in Murph's own database."""
