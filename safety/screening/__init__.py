"""Murphy's nine steps, from a message to its verdict."""
