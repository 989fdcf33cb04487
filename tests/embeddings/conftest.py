import json

import pandas as pd
import pytest
import torch
from safetensors.torch import save_file
from tokenizers import Regex, Tokenizer, models, pre_tokenizers, processors

from giant.embeddings.graph import Graph

WORDS = "[UNK] [CLS] [SEP] [MASK] tent stove dome gas camping gear is a and the meets 帐 篷 炉".split()
WIDTH = 32


@pytest.fixture(scope="session")
def graph_of():
    def make(edges, labels=None):
        nodes = labels and pd.DataFrame({"id": list(labels), "label": list(labels.values())})
        return Graph.of(pd.DataFrame(edges, columns=["head", "relation", "tail"]), nodes)

    return make


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    """A two-layer BERT with random weights."""
    torch.manual_seed(0)
    parts = {
        "embeddings.word_embeddings": torch.nn.Embedding(len(WORDS), WIDTH),
        "embeddings.position_embeddings": torch.nn.Embedding(80, WIDTH),
        "embeddings.LayerNorm": torch.nn.LayerNorm(WIDTH),
    }
    parts["embeddings.position_embeddings"].weight.data *= 0.1
    attention = [f"attention.{name}" for name in ("self.query", "self.key", "self.value", "output.dense")]
    for layer in ("encoder.layer.0", "encoder.layer.1"):
        for name in (*attention, "intermediate.dense", "output.dense"):
            parts[f"{layer}.{name}"] = torch.nn.Linear(WIDTH, WIDTH)
        for name in ("attention.output.LayerNorm", "output.LayerNorm"):
            parts[f"{layer}.{name}"] = torch.nn.LayerNorm(WIDTH)
    folder = tmp_path_factory.mktemp("encoder")
    weights = {f"{name}.{key}": value for name in parts for key, value in parts[name].state_dict().items()}
    save_file(weights, folder / "model.safetensors")
    config = {"model_type": "bert", "hidden_act": "gelu", "hidden_size": WIDTH, "layer_norm_eps": 1e-5}
    config |= {"num_hidden_layers": 2, "num_attention_heads": 2}
    (folder / "config.json").write_text(json.dumps(config))
    tokenizer = Tokenizer(models.WordLevel({word: number for number, word in enumerate(WORDS)}, "[UNK]"))
    han = pre_tokenizers.Split(Regex("[一-鿿]"), "isolated")
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([pre_tokenizers.Whitespace(), han])
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    tokenizer.save(str(folder / "tokenizer.json"))
    return str(folder)
