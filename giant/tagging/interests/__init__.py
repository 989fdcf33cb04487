"""What readers care about, and what to offer them next."""
