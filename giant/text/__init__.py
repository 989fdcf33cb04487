"""Normalising, words, phrase keys and analyzers."""
