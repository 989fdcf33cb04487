"""Build giant/models/lexicon: word frequencies from wordfreq, and vectors from a multilingual encoder.

pip install wordfreq jieba transformers && python -m pipelines.build_lexicon
"""

import numpy as np
import torch
import wordfreq
from transformers import AutoModel, AutoTokenizer

from giant.learning.weights import BUNDLED, save_weights
from giant.phrases.lexicon import VECTOR_SCALE, VECTOR_SIZE
from giant.progress import track
from giant.text.normalize import is_chinese, normalize

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
WORDS = {"en": 50_000, "zh": 45_000}


def common_words() -> dict[str, float]:
    zipf = {}
    for language, size in WORDS.items():
        for word in wordfreq.top_n_list(language, size):
            fits = (
                is_chinese(word) if language == "zh" else word.isascii() and word.replace("'", "").isalpha()
            )
            if fits and normalize(word) == word:
                zipf[word] = wordfreq.zipf_frequency(word, language)
    return zipf


@torch.inference_mode()
def encode(words: list[str]) -> np.ndarray:
    tokenizer, encoder = AutoTokenizer.from_pretrained(ENCODER), AutoModel.from_pretrained(ENCODER)
    order = np.argsort([len(ids) for ids in tokenizer(words)["input_ids"]], kind="stable")
    vectors = np.zeros((len(words), encoder.config.hidden_size), np.float32)
    for batch in track(np.array_split(order, len(words) // 512), "encoding"):
        inputs = tokenizer([words[row] for row in batch], padding=True, return_tensors="pt")
        states = (encoder(**inputs).last_hidden_state * inputs["attention_mask"][..., None]).sum(1)
        vectors[batch] = torch.nn.functional.normalize(states).numpy()
    return vectors


def main() -> None:
    zipf = common_words()
    vectors = encode(list(zipf))
    vectors -= vectors.mean(0)
    reduced = vectors @ np.linalg.eigh(vectors.T @ vectors)[1][:, -VECTOR_SIZE:]
    scaled = (reduced / reduced.std(0) * VECTOR_SCALE).round().clip(-127, 127).astype(np.int8)
    arrays = {"zipf": np.array([0, *zipf.values()], np.float32), "vectors": np.pad(scaled, ((1, 0), (0, 0)))}
    save_weights(BUNDLED / "lexicon", arrays, {"model": "lexicon", "words": " ".join(["", *zipf])})


if __name__ == "__main__":
    main()
