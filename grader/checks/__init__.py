"""Checks turn what was observed into verdicts. They return frozen data and never print."""
