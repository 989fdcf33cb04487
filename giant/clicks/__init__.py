"""From log files to groups: sources, privacy filters, the click graph and grouping."""
