"""The isA and correlate edges that a graph most likely lacks."""
