"""From a news stream to events and stories."""
