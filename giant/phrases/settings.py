"""The [phrases] section of the config."""

from pathlib import Path

from pydantic import Field, field_validator

from giant.settings import Settings


class PhraseSettings(Settings):
    model: Path | None = Field(
        None, description="A folder made by `giant train phrases`; else the bundled model."
    )
    patterns: tuple[str, ...] = Field(
        (), description='Wordings around a phrase, which X stands for: "X for sale", "哪里买X".'
    )
    stop_words: tuple[str, ...] = Field((), description="Words that never belong in a phrase.")

    @field_validator("patterns")
    @classmethod
    def _one_slot(cls, patterns: tuple[str, ...]) -> tuple[str, ...]:
        for pattern in patterns:
            if pattern.count("X") != 1 or not pattern.replace("X", "").strip():
                raise ValueError(f'"{pattern}" needs one capital X and some words, as in "X for sale"')
        return patterns
