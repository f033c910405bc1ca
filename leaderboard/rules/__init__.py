"""The rules of a campaign: who may do what and when, and what is logged and told."""
