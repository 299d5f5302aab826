"""What staff hand out or upload: an assignment's folder, a starter, an autograder."""
