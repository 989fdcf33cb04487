"""Whether one word could be a slip for another. Only clicks can say that it was."""

from rapidfuzz.distance import OSA

# These prefixes make the opposite of a word in two letters.
_NEGATING = ("un", "in", "im", "ir", "il", "de", "ab", "a")


def is_typo(typed: str, meant: str) -> bool:
    """One slip in a word of four letters or more, or two in a word of seven. A number is never a slip."""
    longest = max(len(typed), len(meant))
    if longest < 4 or typed == meant or not (typed + meant).isascii():
        return False
    allowed = 1 if longest < 7 else 2
    if OSA.distance(typed, meant, score_cutoff=allowed) > allowed:
        return False
    if [*filter(str.isdigit, typed)] != [*filter(str.isdigit, meant)]:
        return False
    short, long = sorted((typed, meant), key=len)
    return not any(long == prefix + short for prefix in _NEGATING)
