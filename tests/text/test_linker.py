import pytest

from giant.text import linker
from giant.text.linker import Linker


def found(names, *texts):
    mentions = Linker(names).link(texts)
    return [(text, names[name]) for text, name in zip(mentions["text"], mentions["name"], strict=True)]


@pytest.mark.parametrize(
    ("names", "text", "expected"),
    [
        (["drill", "Hammer Drill"], "HAMMER-DRILLS and a drill", ["Hammer Drill", "drill"]),
        (["art"], "party artist", []),
        (["Oslo"], "Oslo's parks", ["Oslo"]),
        (["hammer drill"], "hammer, drill", []),
        (["Newark, New Jersey"], "newark, new jersey", ["Newark, New Jersey"]),
        (["It", "A"], "is it a film", []),
        (["糖尿病", "尿病"], "糖尿病人的饮食", ["糖尿病"]),
        (["和服"], "产品和服务", []),
        (["岚驰X5"], "嵐馳 x5怎么样", ["岚驰X5"]),
        ([], "anything", []),
        (["?"], "", []),
    ],
)
def test_links(names, text, expected):
    assert [name for _, name in found(names, text)] == expected


def test_no_mention_spans_two_texts_whatever_the_batches(monkeypatch):
    texts = ["a hammer", "drill bits", "", "hammer drill", "的", "hammer drill"]
    expected = [(3, "hammer drill"), (5, "hammer drill")]
    assert found(["hammer drill"], *texts) == expected
    monkeypatch.setattr(linker, "BATCH", 2)
    assert found(["hammer drill"], *texts) == expected
