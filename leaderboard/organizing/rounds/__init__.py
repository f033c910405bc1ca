"""What organizers do with rounds of human rating. The layer `rating` has what the raters do."""
