"""Presenters work out what a page shows, so that its template only has to lay it out.

A page's dataclass reaches its template as `page`. If it has a true `live`, work is still going
on, and the page fetches itself again. `params` is always the query string of the request.
"""
