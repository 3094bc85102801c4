"""Work that happens later or beside its caller: job rows, the outbox, live pages and deadlines."""
