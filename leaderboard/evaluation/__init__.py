"""The way from a test set's text and its submissions to statistics and stored rankings."""
