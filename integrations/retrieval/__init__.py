"""From a query to evidence: plans the reads of the sources, and makes them."""
