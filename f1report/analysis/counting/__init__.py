"""From rows to what each independent unit adds to TP, FP and FN, with pandas on named columns."""
