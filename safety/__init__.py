"""Murphy: judges a message, and the arc of its conversation."""
