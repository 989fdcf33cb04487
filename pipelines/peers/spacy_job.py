"""spaCy's small pipelines parsing files of texts: MODEL FILE [MODEL FILE ...]."""

import sys
from pathlib import Path

import spacy

for model, file in zip(sys.argv[1::2], sys.argv[2::2], strict=True):
    texts = Path(file).read_text("utf-8").splitlines()
    print(sum(map(len, spacy.load(model).pipe(texts))), "tokens")
