"""Views of the results. They render, and never judge."""
