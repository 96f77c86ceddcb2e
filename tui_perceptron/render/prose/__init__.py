"""Runs in words: arithmetic, verdicts, reports and results."""
