"""What human rating needs apart from a site: which segments to rate, and what to show of them."""
