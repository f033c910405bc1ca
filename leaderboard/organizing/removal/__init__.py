"""Taking a task or a test set away: out of sight for a while, or for good."""
