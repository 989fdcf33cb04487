"""The tables of docs/phrases.md: python -m pipelines.score_phrases DATA [--only PART...]"""

import argparse
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from giant.cli.output import print_table
from giant.mining import mine, train_phrases
from giant.phrases.context import Context
from giant.phrases.corpus import analyse
from giant.phrases.evidence import gather_evidence
from giant.phrases.groups import read_groups
from giant.phrases.miner import Batch, decide, rank
from giant.phrases.model import PhraseModel
from giant.phrases.patterns import Wording
from giant.phrases.proposals import propose
from giant.phrases.scoring import right, score_phrases
from giant.phrases.training import new_network
from giant.text.analysis import Analyzer, Syntax
from giant.text.analyzers import load_analyzer
from giant.text.words import Tokens
from pipelines.holdout import training_log
from pipelines.phrase_data import LOGS, labelled_groups, teacher_for

MEASURES = {
    "uccm": "exact_match",
    "en_shop": "concept_f1",
    "zh_web": "concept_f1",
    "en_web": "concept_f1",
    "zh_medical": "concept_f1",
    "zh_events": "event_phrase_f1",
    "en_events": "event_phrase_f1",
}
DOMAINS = {"en_shop": "en_shop", "uccm": "zh_concepts", "zh_medical": "zh_medical"}  # and their logs

Miner = Callable[[pd.DataFrame], pd.DataFrame]


@dataclass(frozen=True)
class WithoutArcs:
    analyzer: Analyzer

    def parse(self, tokens: Tokens) -> Syntax:
        syntax = self.analyzer.parse(tokens)
        return Syntax(syntax.tags, np.full_like(syntax.heads, -1), np.zeros_like(syntax.relations))


def ablated(
    model: PhraseModel, analyzer: Analyzer, groups: pd.DataFrame, tours: bool = True, ranker: bool = True
) -> pd.DataFrame:
    corpus = analyse(groups, analyzer, Wording((), ()))
    context = Context.of(corpus, model.patterns, model.remembered)
    batch = Batch.of(corpus, np.arange(len(corpus)), context)
    proposals = propose(model.network, batch.graph, batch.spans, batch.inputs, context, tours)
    if ranker:
        return rank(model, proposals, context)
    evidence = gather_evidence(proposals, context)
    return decide(proposals, (4 * evidence.measures[:, 0]).exp().numpy(), evidence.kinds.exp().numpy())


class Report:
    def __init__(self, data: Path, scratch: Path) -> None:
        self.data, self.scratch, self.analyzer = data, scratch, load_analyzer()
        self.tests = {name: read_groups(data / "phrases" / f"{name}_test.jsonl", True) for name in MEASURES}

    def row(self, name: str, miner: Miner) -> list[object]:
        scores = [
            score_phrases(miner(gold[["queries", "titles"]]), gold)[MEASURES[test]]
            for test, gold in self.tests.items()
        ]
        return [name, *scores]

    def scores(self) -> list[list[object]]:
        model, flat = PhraseModel.load(), WithoutArcs(self.analyzer)
        course = teacher_for(self.data, flat).course(labelled_groups(self.data))
        retrained = replace(model, network=new_network([course], "without dependency edges"))
        return [
            self.row("bundled model", mine),
            self.row("no dependency edges", partial(ablated, retrained, flat)),
            self.row("no ranker", partial(ablated, model, self.analyzer, ranker=False)),
            self.row("words in text order", partial(ablated, model, self.analyzer, tours=False)),
        ]

    def curve(self) -> list[list[object]]:
        labels, teacher, rows = labelled_groups(self.data), teacher_for(self.data, self.analyzer), []
        more = labels.source.str.startswith("more_")
        for share in (0, 0.1, 0.3, 1):
            some = pd.concat([labels[~more], labels[more].sample(frac=share, random_state=0)])
            model = replace(PhraseModel.load(), network=new_network([teacher.course(some)], "R-GCN"))
            rows.append(
                self.row(f"{len(some):,} groups", partial(ablated, model, self.analyzer, ranker=False))
            )
        return rows

    def adapting(self) -> list[list[object]]:
        labels, base, out = labelled_groups(self.data), self.scratch / "base", self.scratch / "adapted"
        logs = tuple(log for log in LOGS if log not in DOMAINS.values())
        unseen = labels[~labels.source.str.contains("shop|uccm|medical")]
        teacher_for(self.data, self.analyzer, logs).train(unseen).save(base)
        rows = [self.row("three domains left out", partial(mine, model=base))]
        for domain, name in DOMAINS.items():
            log, given = training_log(self.data, name), labels[labels.source == domain].head(1000)
            for label, data in (("its log", [log]), (f"its log and {len(given):,} labels", [log, given])):
                train_phrases(data, out, model=base)
                rows.append(self.row(f"adapted to {domain}: {label}", partial(mine, model=out)))
        return rows

    def from_nothing(self) -> list[list[object]]:
        rows = []
        for name in ("en_shop", "zh_concepts"):
            train_phrases([training_log(self.data, name)], self.scratch / name, from_scratch=True)
            rows.append(
                self.row(f"from nothing, on the {name} log", partial(mine, model=self.scratch / name))
            )
        return rows

    def print_calibration(self) -> None:
        mined = pd.concat([(m := mine(gold)).assign(right=right(m, gold)) for gold in self.tests.values()])
        mined = mined[mined.kind != "none"]
        bands = mined.groupby(pd.cut(mined.score, [0, 0.4, 0.6, 0.75, 0.85, 0.95, 1]), observed=True)
        table = bands.agg(phrases=("score", "size"), score=("score", "mean"), right=("right", "mean"))
        print_table(["score", "phrases", "mean score", "right"], table.round(2).itertuples())


def main() -> None:
    parts = ["scores", "curve", "adapting", "from_nothing"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        report = Report(options.data, Path(scratch))
        for part in options.only:
            print_table([part, *MEASURES], getattr(report, part)())
        report.print_calibration()


if __name__ == "__main__":
    main()
