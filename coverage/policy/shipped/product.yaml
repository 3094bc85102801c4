description: For product channels. A person reviews every reply.
mode: manual_review
blocked_topics: [pay, performance_reviews, legal]
queued_topics: [commitments, pricing, incidents, access_requests]
notes: >-
  Keep what has shipped apart from what is planned. A plan is not a promise, so give no dates for it.
