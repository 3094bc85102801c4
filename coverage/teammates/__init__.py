"""The people who get what Murph cannot do: their hours, handoffs, and urgent alerts."""
