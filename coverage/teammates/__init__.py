"""The people who get what Murph cannot do: their hours, hand-overs, and urgent alerts."""
