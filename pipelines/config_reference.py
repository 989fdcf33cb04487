"""Write docs/config.md from the settings themselves: python -m pipelines.config_reference"""

import json
from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel

from giant.config import Config
from giant.ontology.formats.settings import ExportJob

PAGE = Path(__file__).parent.parent / "docs" / "config.md"
OPENING = """# The config

`--config FILE` takes a TOML file. Every key is optional, an unknown key is an error, paths are
relative to the file, and the command line wins over it.
[pipelines/nightly/giant.toml](../pipelines/nightly/giant.toml) is an example.
"""


def _table(heading: str, section: type[BaseModel]) -> Iterator[str]:
    yield f"\n## {heading}\n\n| Key | Default | Meaning |\n|---|---|---|\n"
    for name, field in section.model_fields.items():
        if field.description and name != "exports":
            default = (
                "required" if field.is_required() else f"`{json.dumps(field.default, ensure_ascii=False)}`"
            )
            yield f"| `{name}` | {'' if field.default is None else default} | {field.description} |\n"


def reference() -> str:
    sections = {f"[{name}]": type(section) for name, section in Config() if isinstance(section, BaseModel)}
    sections = {"Top level": Config, **sections, "[[exports]]": ExportJob}
    return OPENING + "".join(line for section in sections.items() for line in _table(*section))


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8")
