"""What organizers do, from making a task to publishing its findings."""
