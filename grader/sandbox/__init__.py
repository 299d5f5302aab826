"""Builds and runs a student's program where it can harm nothing."""
