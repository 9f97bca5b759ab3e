"""The Open Library API."""
