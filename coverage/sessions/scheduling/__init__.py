"""When Murph covers: times as people type them, and schedules that open sessions."""
