"""Intervals and tests, on arrays. docs/methods.md explains them, and tests/simulation checks their error rates."""
