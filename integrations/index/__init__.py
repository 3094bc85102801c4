"""The catalogue that routes a question to documents. A hit is not evidence until it is reread."""
