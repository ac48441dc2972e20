"""The page's sections. Each module's `blocks` gives nothing where the evaluation has no facts for it."""
