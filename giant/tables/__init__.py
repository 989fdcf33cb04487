"""The one reader of every tabular input: CSV, TSV, JSON Lines, Parquet and spreadsheets, gzipped or not."""

from giant.tables.reading import Table, listed, name_of, read_batches, read_cells, read_table

__all__ = ["Table", "listed", "name_of", "read_batches", "read_cells", "read_table"]
