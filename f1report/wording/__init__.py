"""Whole sentences from the facts of an evaluation, written once for every output."""
