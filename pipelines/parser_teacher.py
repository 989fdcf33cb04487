"""Parse JSON lines of words with a spaCy model: python -m pipelines.parser_teacher MODEL < words > trees

It runs in an environment of its own, which holds spaCy and nothing of GIANT.
"""

import json
import sys

import spacy
from spacy.tokens import Doc


def main(model: str) -> None:
    nlp = spacy.load(model, exclude=["ner", "lemmatizer"])
    texts = [json.loads(line) for line in sys.stdin]
    # A query or title is one sentence, whatever its punctuation.
    docs = (Doc(nlp.vocab, words, sent_starts=[True] + [False] * (len(words) - 1)) for words in texts)
    for doc in nlp.pipe(docs, batch_size=256):
        tree = {
            "tags": [word.tag_ if nlp.lang == "zh" else word.pos_ for word in doc],
            "heads": [-1 if word.head.i == word.i else word.head.i for word in doc],
            "relations": [word.dep_ for word in doc],
        }
        print(json.dumps(tree))


if __name__ == "__main__":
    main(sys.argv[1])
