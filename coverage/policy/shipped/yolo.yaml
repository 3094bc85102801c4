description: Like grounded, with no topic lists. Safety and grounding still apply.
mode: auto_send_low_risk
