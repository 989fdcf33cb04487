"""From phrases to a hierarchy: merging, derived parents, placement and relations."""
