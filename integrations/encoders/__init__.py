"""Small BERT models from the Hugging Face hub, run on the CPU in int8."""
