"""The top of an ontology's tree, for a notebook."""

from html import escape

import numpy as np

from giant.ontology.model import ITEM_KINDS
from giant.ontology.view import View

WIDTHS = (12, 8, 5)  # the nodes shown at each level
# Notebooks typeset what stands between two dollar signs, unless one of these classes is around it.
_FRAME = '<div class="tex2jax_ignore mathjax_ignore" style="line-height: 1.6">{}</div>'
_NOTE = '<span style="opacity: 0.6">{}</span>'


def as_html(name: str, view: View) -> str:
    counts = np.bincount(
        view.build.array("kind")[: view.build.size][view.tree.shown], minlength=len(ITEM_KINDS)
    )
    kinds = [f"{kind} {count:,}" for kind, count in zip(ITEM_KINDS, counts, strict=True) if count]
    heading = f"<b>{escape(name)}</b> " + _NOTE.format(" · ".join([f"build {view.head.build}", *kinds]))
    return _FRAME.format(heading + _level(view, view.tree.roots, 0))


def _level(view: View, nodes: np.ndarray, depth: int) -> str:
    shown, rows = nodes[: WIDTHS[depth]].tolist(), []
    for node, card in zip(shown, view.cards(shown), strict=True):
        clicks = f", {card['demand']:,} clicks" * bool(card["demand"])
        line = f"{escape(card['label'])} {_NOTE.format(card['kind'] + clicks)}"
        if card["children"] and depth + 1 < len(WIDTHS):
            below = _level(view, view.tree.children(node), depth + 1)
            rows.append(f'<details><summary style="display: list-item">{line}</summary>{below}</details>')
        else:
            rows.append(f'<div style="margin-left: 1em">{line}</div>')
    if more := len(nodes) - len(shown):
        rows.append(f'<div style="margin-left: 1em">{_NOTE.format(f"and {more:,} more")}</div>')
    return f'<div style="margin-left: {1.2 * bool(depth)}em">{"".join(rows)}</div>'
