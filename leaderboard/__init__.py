"""The deadheat site. Importing this package loads neither Django nor Celery."""
