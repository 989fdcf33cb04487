"""Keeping a large table on disk until it is read."""

import mmap
import tempfile

import pandas as pd
import pyarrow as pa


def spilled(table: pd.DataFrame, most_bytes: float) -> pd.DataFrame:
    """The same table. If its Arrow columns are larger than this, they are mapped from a nameless file."""
    columns = [name for name in table if isinstance(table[name].array, pd.arrays.ArrowExtensionArray)]
    held = pa.table({name: pa.array(table[name].array) for name in columns})
    if held.nbytes <= most_bytes:
        return table
    with tempfile.TemporaryFile() as file:
        with pa.ipc.new_file(file, held.schema) as writer:
            writer.write_table(held)
        file.flush()
        mapped = pa.ipc.open_file(
            pa.py_buffer(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        ).read_all()
    arrays = {name: table[name].dtype.__from_arrow__(mapped[name]) for name in columns}
    return table.assign(**arrays)
