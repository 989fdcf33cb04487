"""The [tagging] section of the config."""

from giant.settings import Settings


class TaggingSettings(Settings):
    pass
