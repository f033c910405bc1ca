"""Commands that need no site. They import neither Django nor Celery, so they start at once."""
