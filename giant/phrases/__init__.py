"""From groups to phrases: interaction graphs, the R-GCN, ordering and ranking."""
