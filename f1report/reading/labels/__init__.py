"""From the text of labels and the numbers of scores to classes and answers."""
