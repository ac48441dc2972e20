"""One model against another: from their runs to a Comparison."""
