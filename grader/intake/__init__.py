"""Paths, archives and LMS downloads become Submissions. `discover` is the way in."""
