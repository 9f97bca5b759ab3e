"""Consumers of the corpus."""
