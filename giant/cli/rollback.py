from giant.cli.options import Json, OntologyDir
from giant.cli.output import print_json


def command(folder: OntologyDir, json: Json = False) -> None:
    """Publish the previous build again.

    Ids and decisions stay as they are.

    Example: giant rollback ontology/
    """
    from giant.ontology.folder import rollback

    result = rollback(folder)
    if json:
        print_json([result])
    else:
        print(f"Build {result['build']} is published again, in place of build {result['withdrawn']}.")
        print("Files that you exported are not changed: export them again.")
