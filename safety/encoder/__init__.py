"""The local harm classifier: a small encoder, fine-tuned. docs/classifier.md has its method and figures."""

from safety.encoder.scoring import harm_score, warm_up

__all__ = ["harm_score", "warm_up"]
