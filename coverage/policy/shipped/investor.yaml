description: For channels with investors. A person reviews every reply.
mode: manual_review
blocked_topics: [pay, performance_reviews, legal]
queued_topics: [commitments, pricing, incidents, access_requests]
confidence_floor: 0.9
notes: >-
  State only figures that a source reports, with their period. Defer on forecasts, fundraising, valuation and
  named customers.
