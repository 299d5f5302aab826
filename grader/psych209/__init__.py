"""The Psych 209 answer sheet: its questions, its key, and the reading of a filled-in form."""
