"""The review app and its JSON API."""
