"""giant label"""

import re
from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from giant.cli.options import Json
from giant.cli.output import plain, print_json, print_table


class Method(str, Enum):
    mdl = "mdl"
    centrality = "centrality"


def command(
    ontology: Annotated[
        Path,
        typer.Argument(
            metavar="DIR", help="An ontology's folder, a taxonomy file, or a table of term, parent and count."
        ),
    ],
    words: Annotated[
        list[str], typer.Argument(metavar="WORD", help="Words or names; quote those with spaces.")
    ],
    method: Annotated[
        Method,
        typer.Option(help="mdl shares the words out among concepts; centrality gives rival names for all."),
    ] = Method.mdl,
    top: Annotated[int, typer.Option(min=1, max=50, metavar="N", help="The most concepts to give.")] = 3,
    json: Json = False,
) -> None:
    """Name a bag of words by the few concepts that cover them.

    Example: giant label examples/shop/taxonomy.csv tents "sleeping bags" stoves
    """
    from giant.applying import label

    concepts = label(words, ontology, method=method.value, top=top)
    # A name may hold a comma, so a pasted list is cut only if it names nothing as it stands.
    listed = [part.strip() for word in words for part in re.split("[,;，、；]", word) if part.strip()]
    if not concepts and len(listed) > len(words):
        words, concepts = listed, label(listed, ontology, method=method.value, top=top)
    if json:
        print_json(concepts)
        return
    if concepts:
        rows = ((each["label"], each["kind"], each["score"], ", ".join(each["words"])) for each in concepts)
        print_table(
            ["Concept", "Kind", "Bits saved" if method is Method.mdl else "Closeness", "Covers"], rows
        )
    covered = {word for concept in concepts for word in concept["words"]}
    if left := [word for word in dict.fromkeys(words) if word not in covered]:
        print(plain(f"Not covered: {', '.join(left)}"))
    if not concepts:
        print("A word counts if it is the label or alias of a node that has a parent. Try other words.")
