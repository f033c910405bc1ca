"""Correcting what a team has said about a system, or about one of its entries."""
