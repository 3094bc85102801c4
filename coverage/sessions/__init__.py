"""When and where Murph covers."""
