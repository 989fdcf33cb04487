import pandas as pd

from giant.phrases.scoring import score_phrases


def test_measures_follow_their_definitions():
    rows = [
        ("concept", "Work Bench", "concept", "workbench"),  # exact but for case and spaces
        ("concept", "gas dryers", "concept", "gas dryer"),  # the same key
        ("entity", "oak table", "concept", "oak table"),  # exact, but not called a concept
        ("concept", "order status", "none", ""),
        ("none", "", "concept", "励志的电影"),
        ("event", "地铁开通", "event", "地铁三号线开通"),
    ]
    table = pd.DataFrame(rows, columns=["kind", "phrase", "gold_kind", "gold_phrase"]).assign(score=0.5)
    scores = score_phrases(table, pd.DataFrame({"kind": table.gold_kind, "phrase": table.gold_phrase}))
    assert scores["exact_match"] == 0.4
    assert scores["concept_f1"] == round(2 * 2 / (3 + 4), 3)
    assert scores["event_phrase_f1"] == round(2 * 4 / (4 + 7), 3)
    assert scores["kind_accuracy"] == 0.5
