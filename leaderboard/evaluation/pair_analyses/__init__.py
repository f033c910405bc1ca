"""The details of a pair's page.

asked     which two entries are compared how, and loading them into the library's `Comparison`
kept      the results that workers have stored: asking for one, reading it, and dropping it
job       the worker's part
"""
