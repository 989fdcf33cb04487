"""The base of each stage's section of the config."""

from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from giant.errors import InputError

Section = TypeVar("Section", bound="Settings")


class Settings(BaseModel):
    """Rejects unknown keys, so that a typo in a config is never a silent default."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    def changed(self: Section, **options: Any) -> Section:
        """These settings with a call's or a command's options laid over them. None changes nothing."""
        given = {name: value for name, value in options.items() if value is not None}
        try:
            return self.model_validate(dict(self) | given)
        except ValidationError as error:
            fault = error.errors()[0]
            names = [str(name).replace("_", "-") for name in fault["loc"][:1]]  # none for a clash of two
            option = "".join(f"--{name} {fault['input']!r}: " for name in names)
            raise InputError(f"{option}{fault['msg'].removeprefix('Value error, ')}.") from None
