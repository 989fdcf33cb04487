"""What a query means, and what to offer for it."""
