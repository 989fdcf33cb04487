"""The CSV that an analyst opens in Excel and sends back through `giant decide`."""

import re

# A cell that already starts with apostrophes before such a sign gets one more, so that undoing is exact.
_GUARDED = re.compile(r"'+[=+\-@\t\r]")


def unguard(cell: str) -> str:
    """Take off the apostrophe that keeps a cell from being a formula."""
    return cell[1:] if _GUARDED.match(cell) else cell
