import json

import numpy as np
import pytest
import torch
from safetensors.torch import save_file
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from giant.errors import InputError
from giant.text.encoder import ENGLISH, MAX_TOKENS, load_encoders

WORDS = ["[UNK]", "[CLS]", "dome", "tent", "iron", "skillet"]
WIDTH = 16
LAYER = "bert.encoder.layer.0"


@pytest.fixture
def reference():
    torch.manual_seed(0)
    layer = torch.nn.TransformerEncoderLayer(WIDTH, 2, 32, 0, "gelu", batch_first=True).eval()
    return torch.randn(len(WORDS), WIDTH), torch.randn(MAX_TOKENS, WIDTH), layer.requires_grad_(False)


@pytest.fixture
def folder(tmp_path, reference):
    """PyTorch's own encoder layer, saved as sentence-transformers would save a BERT."""
    words, positions, layer = reference
    attention = layer.self_attn
    parts = {
        "bert.embeddings.LayerNorm": torch.nn.LayerNorm(WIDTH),
        f"{LAYER}.attention.output.dense": attention.out_proj,
        f"{LAYER}.attention.output.LayerNorm": layer.norm1,
        f"{LAYER}.intermediate.dense": layer.linear1,
        f"{LAYER}.output.dense": layer.linear2,
        f"{LAYER}.output.LayerNorm": layer.norm2,
    }
    weights = {f"{name}.{key}": value for name in parts for key, value in parts[name].state_dict().items()}
    for key in ("weight", "bias"):
        thirds = zip(("query", "key", "value"), getattr(attention, f"in_proj_{key}").chunk(3), strict=True)
        weights |= {f"{LAYER}.attention.self.{role}.{key}": third.clone() for role, third in thirds}
    weights["bert.embeddings.word_embeddings.weight"] = words
    weights["bert.embeddings.position_embeddings.weight"] = positions
    folder = tmp_path / "model"
    folder.mkdir()
    save_file(weights, folder / "model.safetensors")
    config = {"model_type": "bert", "hidden_act": "gelu", "hidden_size": WIDTH, "layer_norm_eps": 1e-5}
    (folder / "config.json").write_text(
        json.dumps(config | {"num_hidden_layers": 1, "num_attention_heads": 2})
    )
    tokenizer = Tokenizer(models.WordLevel({word: number for number, word in enumerate(WORDS)}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.TemplateProcessing("[CLS] $A", special_tokens=[("[CLS]", 1)])
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder


def load(folder):
    return load_encoders(str(folder), [], folder.parent / "cache")[0]


@pytest.mark.parametrize("pooling", ["mean_tokens", "cls_token"])
@pytest.mark.parametrize("bfloat16", [False, True])
def test_vectors_are_those_of_pytorchs_own_layer(folder, reference, monkeypatch, pooling, bfloat16):
    monkeypatch.setattr("giant.text.transformer._has_bfloat16", lambda: bfloat16)
    (folder / "1_Pooling").mkdir()
    (folder / "1_Pooling/config.json").write_text(json.dumps({f"pooling_mode_{pooling}": True}))
    words, positions, layer = reference
    texts = ["dome tent", "skillet", "iron dome tent", "iron skillet", ""]
    for text, vector in zip(texts, load(folder).encode(texts), strict=True):
        ids = [1, *map(WORDS.index, text.split())]
        states = layer(torch.nn.functional.layer_norm(words[ids] + positions[: len(ids)], [WIDTH])[None])[0]
        expected = states[0] if pooling == "cls_token" else states.mean(0)
        assert np.allclose(vector, expected / expected.norm(), atol=0.01 if bfloat16 else 0.001)


def test_a_long_text_is_cut_and_no_text_gives_no_vector(folder):
    long, longer = load(folder).encode(["tent " * 100, "tent " * 5000])
    assert np.array_equal(long, longer)
    assert load(folder).encode([]).shape == (0, WIDTH)


def test_the_model_is_needed_only_for_new_texts(folder):
    first = load(folder).encode(["dome tent", "skillet"])
    (folder / "tokenizer.json").write_text("broken")
    assert np.array_equal(load(folder).encode(["skillet", "dome tent"]), first[::-1])
    with pytest.raises(InputError, match=r"tokenizer\.json cannot be read"):
        load(folder).encode(["iron"])


def test_changed_weights_are_not_answered_from_the_cache(folder):
    load(folder).encode(["tent"])
    (folder / "model.safetensors").write_bytes(b"cut off")
    with pytest.raises(InputError, match=r"model\.safetensors is damaged"):
        load(folder).encode(["tent"])


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("model.safetensors", None, "lacks model.safetensors"),
        ("config.json", "{", "config.json is not JSON"),
        ("config.json", '{"model_type": "t5"}', "none of bert"),
        ("modules.json", '[{"type": "sentence_transformers.models.Dense"}]', "last step"),
    ],
)
def test_an_unusable_folder_is_refused_with_the_cause(folder, file, content, cause):
    (folder / file).write_text(content) if content else (folder / file).unlink()
    with pytest.raises(InputError, match=f'{cause}.*encoder = "lexical"'):
        load(folder)


def test_a_mistyped_folder_is_not_looked_for_on_the_hub(tmp_path):
    with pytest.raises(InputError, match="neither a folder nor"):
        load(tmp_path / "absent")


def test_lexical_vectors_follow_spelling_in_both_languages(tmp_path):
    (encoder,) = load_encoders("lexical", [], tmp_path)
    tents, dome, skillet, phone, smartphone = encoder.encode(
        ["tents", "dome tent", "skillet", "手机", "智能手机"]
    )
    assert tents @ dome > 0.5 > 0.2 > tents @ skillet
    assert phone @ smartphone > 0.4 > 0.2 > phone @ dome


@pytest.mark.pretrained
def test_a_downloaded_encoder_gives_its_published_cosines(tmp_path):
    """The figures are from the quickstart of sentence-transformers."""
    texts = ["the weather is lovely today.", "it's so sunny outside!", "he drove to the stadium."]
    lovely, sunny, stadium = load_encoders(ENGLISH[0], [], tmp_path)[0].encode(texts)
    assert [lovely @ sunny, lovely @ stadium, sunny @ stadium] == pytest.approx(
        [0.666, 0.105, 0.141], abs=0.01
    )
