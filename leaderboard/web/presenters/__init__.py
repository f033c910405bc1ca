"""Presenters work out what a page shows, so that its template only has to lay it out."""
