"""The one import of numba. Compiled code is kept on disk, so only the first run waits for it."""

from giant.errors import MissingExtra

try:
    from numba import njit
except ImportError as error:
    raise MissingExtra("A topic model", "topics") from error

compiled = njit(cache=True, nogil=True, error_model="numpy", fastmath={"reassoc", "contract", "nsz"})
