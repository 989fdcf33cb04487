"""The report: one HTML file that needs no network and runs no script."""

from html import escape

from giant.topics.model import Json

_TITLES = {
    "lda": "LDA",
    "kge-link": "KGE-LDA (link)",
    "kge-corr": "KGE-LDA (corr)",
    "concept": "Concept-topic model",
    "graph-sparse": "Graph-Sparse LDA",
    "taxonomy-walk": "Taxonomy walk",
}
_STYLE = """
:root { color-scheme: light dark;
  --paper: light-dark(#fff, #1b1e24); --ground: light-dark(#f6f6f4, #14161a);
  --line: light-dark(#e4e4e0, #2c3039); --ink: light-dark(#1f2328, #e3e5e9);
  --soft: light-dark(#62676f, #9aa1ad); --accent: light-dark(#3652c4, #93a9ff);
  --tint: light-dark(#dfe5fb, #2b3557); --bad: light-dark(#b3352b, #f5948a) }
* { box-sizing: border-box; margin: 0; overflow-wrap: anywhere }
body { max-width: 1160px; margin: auto; padding: 28px 20px; background: var(--ground); color: var(--ink);
  font: 14px/1.5 system-ui, "PingFang SC", "Microsoft YaHei", "Noto Sans CJK SC", sans-serif }
h1 { font-size: 24px } h2 { font-size: 18px }
h3, th { margin-bottom: 6px; color: var(--soft); font-size: 12px; font-weight: 600; text-align: left }
p, small, .number { color: var(--soft) }
a { color: var(--accent); text-decoration: none } a:hover { text-decoration: underline }
section { margin-top: 18px; padding: 18px 20px; border: 1px solid var(--line); border-radius: 10px;
  background: var(--paper); break-inside: avoid }
section:target { border-color: var(--accent) }
header { display: flex; flex-wrap: wrap; gap: 4px 14px; align-items: baseline; margin-bottom: 12px }
header a { margin-left: auto }
table { width: 100%; border-collapse: collapse }
td, th { padding: 4px 14px 4px 0; vertical-align: top } td { border-top: 1px solid var(--line) }
th, .number { white-space: nowrap; font-variant-numeric: tabular-nums } .weak { color: var(--bad) }
.columns { display: flex; flex-wrap: wrap; gap: 12px 28px }
.columns > div { flex: 1 1 190px } .columns > :last-child { flex: 2 1 320px }
ul { margin-bottom: 12px; padding: 0; list-style: none } li { margin-bottom: 2px }
.documents li { margin-bottom: 9px }
.bar { display: flex; gap: 10px; justify-content: space-between; min-width: 80px; padding: 0 6px;
  border-radius: 3px;
  background: linear-gradient(90deg, var(--tint) var(--fill), transparent var(--fill)) }
@media (max-width: 640px) { td:last-child, th:last-child { display: none } }
"""
_KEY = (
    "Share is a topic's part of all words. Coherence is the mean NPMI of its ten likeliest words: above 0.1 "
    "they go well together, and below 0 (in red) the topic probably mixes subjects."
)
_SHOWN = 8  # concepts


def _bar(text: str, value: float, most: float) -> str:
    fill = 100 * value / most if most else 0
    return (
        f'<div class="bar" style="--fill:{fill:.0f}%"><span>{escape(text)}</span>'
        f'<span class="number">{value:.1%}</span></div>'
    )


def _bars(title: str, rows: list[tuple[str, float]]) -> str:
    most = max((value for _, value in rows), default=0)
    items = "".join(f"<li>{_bar(text, value, most)}</li>" for text, value in rows)
    return f"<h3>{title}</h3><ul>{items}</ul>" if rows else ""


def _row(topic: Json, most: float) -> str:
    number, coherence = topic["topic"], topic["coherence"]
    return (
        f'<tr><td class="number">{number}</td><td><a href="#topic-{number}">{escape(topic["name"])}</a></td>'
        f"<td>{_bar('', topic['share'], most)}</td>"
        f'<td class="number{" weak" * (coherence < 0)}">{coherence:.2f}</td>'
        f"<td>{escape(', '.join(topic['words'][:8]))}</td></tr>"
    )


def _card(topic: Json) -> str:
    words = _bars("Words", list(zip(topic["words"], topic["word_shares"], strict=True)))
    known = "".join(
        _bars(
            f"{field.title()}, by share of mentions",
            [(n["label"], n["score"]) for n in topic[field][:_SHOWN]],
        )
        for field in ("concepts", "entities")
    )
    documents = "".join(
        f"<li>{escape(each['title'])} <small>{escape(each['id'])} · {each['share']:.0%}</small></li>"
        for each in topic["documents"]
    )
    columns = [words, known, f'<h3>Best documents</h3><ul class="documents">{documents}</ul>']
    number, facts = topic["topic"], f"{topic['share']:.1%} of words · coherence {topic['coherence']:.2f}"
    facts += " · a concept of the ontology" * ("concept" in topic)
    body = "".join(f"<div>{column}</div>" for column in columns if column)
    return (
        f'<section id="topic-{number}"><header><h2>{number}. {escape(topic["name"])}</h2><p>{facts}</p>'
        f'<a href="#">All topics</a></header><div class="columns">{body}</div></section>'
    )


def render(topics: list[Json], summary: Json) -> str:
    title = f"{len(topics):,} topics in {summary['documents']:,} documents"
    facts = [
        _TITLES[summary["model"]],
        f"{summary['words']:,} distinct words",
        *[f"{summary['entities']:,} linked entities"] * bool(summary["entities"]),
        f"mean coherence {summary['coherence']:.2f}",
        f"{summary['sweeps']:,} sweeps, seed {summary['seed']}",
    ]
    rows = "".join(_row(topic, topics[0]["share"]) for topic in topics)
    cards = "\n".join(map(_card, topics))
    return f"""<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title><style>{_STYLE}</style>
<h1>{title}</h1><p>{" · ".join(facts)}</p>
<section><table><tr><th></th><th>Topic</th><th>Share</th><th>Coherence</th><th>Words</th></tr>{rows}</table>
<small>{_KEY}</small></section>
{cards}
</html>"""
