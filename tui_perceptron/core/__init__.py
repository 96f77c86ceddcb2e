"""The rule, runs and verdicts. No I/O and no screen."""
