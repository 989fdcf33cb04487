"""Telling afterwards whether the privacy rules dropped a query, since the store keeps no trace of one."""

from typing import Any

from giant.clicks.privacy import BlockList, mask_private


def screen(text: str, config: dict[str, Any]) -> str | None:
    """For `Ontology.explain`: why a build with this config drops the normalised query, if it does."""
    if mask_private(text) != text:
        return "private"
    return "blocked" if BlockList(config.get("privacy", {}).get("block", ())).blocks(text) else None
