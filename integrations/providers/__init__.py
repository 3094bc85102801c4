"""Language models. Each module here adds one provider."""
