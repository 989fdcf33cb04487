"""The config: a TOML file with a section for each stage. Every key is optional."""

import difflib
from pathlib import Path
from typing import Annotated, Any

import tomli
from pydantic import BaseModel, Field, PlainSerializer, PlainValidator, ValidationError, field_validator

from giant.clicks.grouping_settings import GroupingSettings
from giant.clicks.settings import LogSettings, PrivacySettings
from giant.errors import InputError
from giant.events.settings import EventSettings
from giant.locations import Location, is_table, locate
from giant.ontology.formats.settings import ExportJob
from giant.ontology.settings import StoreSettings
from giant.phrases.settings import PhraseSettings
from giant.settings import Settings
from giant.tagging.settings import TaggingSettings
from giant.taxonomy.placement.settings import PlacementSettings
from giant.taxonomy.settings import TaxonomySettings
from giant.text.settings import AnalysisSettings

File = Annotated[Location, PlainValidator(locate), PlainSerializer(str)]


class Inputs(Settings):
    """What a build reads: paths or fsspec URLs. The command line's files take the place of these."""

    logs: tuple[File, ...] = Field((), description="The log's files; * and ? match many.")
    titles: File | None = Field(None, description="A catalogue or crawl, for a log with only URLs or ids.")
    documents: tuple[File, ...] = Field((), description="Documents whose titles are mined without queries.")
    news: tuple[File, ...] = Field((), description="Files of articles, or one forest's folder.")
    taxonomy: File | None = Field(None, description="A seed taxonomy to grow.")
    entities: File | None = Field(None, description="A list of known entities.")

    @field_validator("logs", "documents", "news", mode="before")
    @classmethod
    def _one_or_many(cls, files: Any) -> Any:
        return [files] if isinstance(files, str | Path) or is_table(files) else files


class Config(Settings):
    out: Path | None = Field(None, description="The ontology's folder.")
    inputs: Inputs = Inputs()
    log: LogSettings = LogSettings()
    privacy: PrivacySettings = PrivacySettings()
    grouping: GroupingSettings = GroupingSettings()
    analysis: AnalysisSettings = AnalysisSettings()
    phrases: PhraseSettings = PhraseSettings()
    taxonomy: TaxonomySettings = TaxonomySettings()
    placement: PlacementSettings = PlacementSettings()
    events: EventSettings = EventSettings()
    tagging: TaggingSettings = TaggingSettings()
    store: StoreSettings = StoreSettings()
    exports: tuple[ExportJob, ...] = Field((), description="Files to replace after each build.")

    def given(self, out: Path | str | None, **inputs: Any) -> "Config":
        """The config with an output folder and inputs in place of its own, where they are given."""
        files = self.inputs.changed(**{name: file for name, file in inputs.items() if is_table(file) or file})
        return self.model_copy(update={"out": Path(out) if out else self.out, "inputs": files})


ConfigSource = Config | Path | str | None


def _anchored(value: Any, folder: Path) -> Any:
    """Paths in a config are relative to its folder, so that a scheduler can run it from anywhere."""
    if isinstance(value, Path):
        return folder / value.expanduser()
    if isinstance(value, tuple):
        return tuple(_anchored(item, folder) for item in value)
    if isinstance(value, BaseModel):
        return value.model_copy(update={name: _anchored(item, folder) for name, item in value})
    return value


def _model_in(name: str, folder: Path) -> str:
    """A model's name is a path if it starts with a dot, or if there is such a folder beside the config."""
    is_path = name.startswith(".") or (name not in ("auto", "lexical") and (folder / name).is_dir())
    return str((folder / name).absolute()) if is_path else name


def _with_model_folders(config: Config, folder: Path) -> Config:
    names, hanlp = config.placement.encoder, config.analysis.hanlp
    encoder = _model_in(names, folder) if isinstance(names, str) else [_model_in(n, folder) for n in names]
    return config.changed(
        placement=config.placement.changed(encoder=encoder),
        analysis=config.analysis.changed(hanlp=hanlp and _model_in(hanlp, folder)),
    )


def _explain(error: ValidationError) -> str:
    first = error.errors()[0]
    key = ".".join(map(str, first["loc"]))
    if first["type"] != "extra_forbidden":
        return f"{key}: {first['msg'].removeprefix('Value error, ')}"
    known = [
        name if not isinstance(section, BaseModel) else f"{name}.{inner}"
        for name, section in Config()
        for inner in (type(section).model_fields if isinstance(section, BaseModel) else [""])
    ]
    near = difflib.get_close_matches(key, [*known, *Config.model_fields], 1)
    return f"there is no setting {key}. " + (f"Did you mean {near[0]}?" if near else "See docs/config.md.")


def load_config(path: ConfigSource = None) -> Config:
    """The file's settings, or the defaults."""
    if path is None or isinstance(path, Config):
        return path or Config()
    try:
        config = Config.model_validate(tomli.loads(Path(path).read_text("utf-8-sig")))
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the --config path.") from None
    except (UnicodeDecodeError, tomli.TOMLDecodeError) as error:
        raise InputError(f"{path} is not TOML in UTF-8: {error}.") from None
    except ValidationError as error:
        raise InputError(f"{path}: {_explain(error)}") from None
    return _with_model_folders(_anchored(config, Path(path).parent), Path(path).parent)
