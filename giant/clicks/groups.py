"""Groups: queries and documents with one intent."""

from dataclasses import dataclass

import pandas as pd

from giant.clicks.grouping_settings import GroupingSettings


@dataclass(frozen=True)
class Grouping:
    """Every query of a log in exactly one group. Groups are numbered from 0; members come heaviest first."""

    queries: pd.DataFrame  # group, query (row in the log), clicks
    documents: pd.DataFrame  # group, document (row in the log), clicks (the group's own), weight (the walk's)
    settings: GroupingSettings  # what made them; phrases merge into nodes by the same
