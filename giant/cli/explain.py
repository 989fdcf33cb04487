from typing import Annotated

import typer

from giant.cli.options import Json, OntologyDir
from giant.cli.output import plain, print_json, print_table


def command(
    folder: OntologyDir,
    query: Annotated[str, typer.Argument(metavar="QUERY", help="A query, as someone typed it.")],
    json: Json = False,
) -> None:
    """Tell what became of a query in the build.

    It gives the query's group, phrase and node, or the rule that dropped it.

    Example: giant explain ontology/ "tents"
    """
    from giant.clicks.screening import screen
    from giant.ontology.reading import Ontology

    fate = Ontology(folder).explain(query, screen)
    if json:
        print_json([fate])
        return
    print(plain(fate["message"]))
    rows = [("stopped at", f"{fate['stage']} ({fate['reason']})")] if fate["reason"] else []
    if group := fate["group"]:
        rows.append(("group", "; ".join(f"{each['text']} ({each['clicks']:,})" for each in group["queries"])))
        rows += [("" if n else "clicked", each["title"]) for n, each in enumerate(group["documents"][:3])]
        rows.append(("phrase", f"{group['phrase'] or '-'}  [{group['kind']}, score {group['score']:.2f}]"))
    if node := fate["node"]:
        path = " > ".join(each["label"] for each in [*node["path"], node])
        rows.append(("node", f"{path}  [{node['id']}, {node['status']}]"))
    if near := fate["nearest"]:
        rows.append(("nearest node", f"{near['label']}  [{near['id']}]"))
    print_table(["", ""], rows)
