"""Who may do what: people, roles and API tokens."""
