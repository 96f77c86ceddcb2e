"""What the panels of the app draw, as lines of spans."""
