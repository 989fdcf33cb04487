"""Placing terms in a seed taxonomy, by HEF."""
