"""Web pages that need nothing but themselves: one for each student, and one for staff."""
