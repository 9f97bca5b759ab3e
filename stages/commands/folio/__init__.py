"""`gleanery folio`: migrating a MARC collection."""

import click

folio = click.Group("folio", help="Migrate a MARC collection to FOLIO.\n\nExample: gleanery folio push")
