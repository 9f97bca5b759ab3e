"""FOLIO's gateway: logging in, reference data and inventory storage."""
