"""CoLAKE (Sun et al., 2020): one transformer over a sentence's words and what the graph knows of them."""
