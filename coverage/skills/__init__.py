"""Skills: instructions in Markdown that reach the model only when they apply."""
