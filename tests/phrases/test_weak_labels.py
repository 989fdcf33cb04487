import pandas as pd
import pytest
from pydantic import ValidationError

from giant.phrases.bootstrapping import bootstrap
from giant.phrases.context import Context
from giant.phrases.corpus import analyse
from giant.phrases.counts import Counts
from giant.phrases.patterns import SEED_PATTERNS, Patterns, Wording
from giant.phrases.settings import PhraseSettings
from giant.phrases.weak_labels import weak_labels


@pytest.mark.parametrize(
    ("query", "core"),
    [
        ("the best tents for sale?", "tents"),
        ("bestway pool", "bestway pool"),
        ("checklist", "checklist"),
        ("好看的电影排行榜大全", "电影"),
        ("best", "best"),
        ("哪里买冰箱便宜", "冰箱"),
    ],
)
def test_patterns_strip_whole_words_and_never_everything(query, core):
    assert Patterns([*SEED_PATTERNS, "哪里买X便宜"]).strip(query) == core


@pytest.mark.parametrize("pattern", ["for sale", "X", "X and X"])
def test_a_pattern_needs_one_slot_and_some_words(pattern):
    with pytest.raises(ValidationError, match="one capital X"):
        PhraseSettings(patterns=[pattern])


def test_bootstrapping_finds_a_way_of_asking_but_not_a_restriction():
    things = ["tents", "kettles", "hammocks", "blenders", "skillets", "lanterns"]
    rows = [(f"best {thing}", f"Acme {thing}") for thing in things[:4]]
    rows += [(f"{thing} on clearance", f"Acme {thing}") for thing in things]
    rows += [(f"green {thing}", f"Acme large outdoor camping green {thing}") for thing in things]
    groups = pd.DataFrame([([query], [title]) for query, title in rows], columns=["queries", "titles"])
    assert set(bootstrap(groups, Patterns(["best X"])).patterns) == {"best X", "X on clearance"}


def test_a_log_is_labelled_without_a_model(analyzer, example_groups):
    extra = [
        (["best camping tents"], ["Alderpeak Camping Tents"]),
        (["how do i season a skillet"], ["Skillet Care"]),
        (["科幻电影有哪些"], ["科幻电影大全_青禾影视"]),
    ]
    groups = pd.concat(
        [pd.DataFrame(extra, columns=["queries", "titles"]), example_groups], ignore_index=True
    )
    corpus = analyse(groups, analyzer, Wording((), ()))
    context = Context.of(corpus, Patterns(SEED_PATTERNS), Counts())
    labels = weak_labels(corpus, groups.category.fillna(""), context)
    assert labels.loc[:2, ["kind", "phrase"]].to_numpy().tolist() == [
        ["concept", "camping tents"],
        ["none", ""],
        ["concept", "科幻电影"],
    ]
    assert len(labels) > len(groups) / 3
