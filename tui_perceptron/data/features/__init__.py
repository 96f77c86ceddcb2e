"""From labelled examples to rows of numbers."""
