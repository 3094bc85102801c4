description: Sends low-risk answers that pass every check, and queues the rest.
mode: auto_send_low_risk
blocked_topics: [pay, performance_reviews, legal]
queued_topics: [commitments, pricing, incidents, access_requests]
