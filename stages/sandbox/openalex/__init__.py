"""The OpenAlex API."""
