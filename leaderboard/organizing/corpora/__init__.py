"""Work on large files, which slow workers stream: drawing, training data and overlap."""
