"""Every answer, verbatim."""
