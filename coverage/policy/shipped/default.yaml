description: A person reviews every reply.
mode: manual_review
blocked_topics: [pay, performance_reviews, legal]
queued_topics: [commitments, pricing, incidents, access_requests]
