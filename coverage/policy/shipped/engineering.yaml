description: For engineering channels. A person reviews every reply.
mode: manual_review
blocked_topics: [pay, performance_reviews, legal]
queued_topics: [commitments, pricing, incidents, access_requests]
notes: >-
  Give commands, paths and versions exactly as the source has them. Never suggest a change to production, or a
  command that deletes data, unless the source prescribes it for this very case.
