"""The Crossref REST API."""
