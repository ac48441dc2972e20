"""Everything that needs a model's scores: their metrics and curves, and where to cut them."""
