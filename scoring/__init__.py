"""Scores, intervals and rankings for machine translation and summarization."""
