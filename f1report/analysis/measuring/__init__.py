"""Each model on its own: from its rows to a ModelResult."""
