"""Watch a perceptron learn, step by step."""
