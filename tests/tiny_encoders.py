"""Randomly initialised models of the real classes, saved as folders."""

import tokenizers
import torch
import transformers

_SIZES = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
_VISION = _SIZES | {"image_size": 32, "patch_size": 8, "initializer_range": 0.2}
_TEXT = _SIZES | {
    "vocab_size": 12,
    "max_position_embeddings": 64,
    "pad_token_id": 0,
    "bos_token_id": 1,
    "eos_token_id": 3,
}
_BOTH = {"text_config": _TEXT, "vision_config": _VISION}
_FAMILIES = {
    "clip": ("CLIPModel", "CLIPImageProcessor", _BOTH | {"projection_dim": 8}),
    "siglip": ("SiglipModel", "SiglipImageProcessor", _BOTH),
    "blip": ("BlipForImageTextRetrieval", "BlipImageProcessor", _BOTH | {"image_text_hidden_size": 8}),
    "blip-captioning": ("BlipForConditionalGeneration", "BlipImageProcessor", _BOTH),
    "dinov2": ("Dinov2Model", "BitImageProcessor", _VISION),
    "vit": ("ViTForImageClassification", "ViTImageProcessor", _VISION),
}


def tokenizer():
    words = "<pad> <start> <unknown> <end> red blue nodes edges from to a b".split()
    core = tokenizers.Tokenizer(tokenizers.models.WordLevel({word: n for n, word in enumerate(words)}, "<unknown>"))
    core.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    core.post_processor = tokenizers.processors.TemplateProcessing(
        "<start> $A <end>", None, [("<start>", 1), ("<end>", 3)]
    )
    return transformers.PreTrainedTokenizerFast(tokenizer_object=core, pad_token="<pad>", model_max_length=64)


def saved(family, folder, seed=0):
    """The model and its image processor."""
    model_name, processor_name, settings = _FAMILIES[family]
    model_class = getattr(transformers, model_name)
    torch.manual_seed(seed)
    model, size = model_class(model_class.config_class(**settings)).eval(), {"height": 32, "width": 32}
    processor = getattr(transformers, processor_name)(size=size, crop_size=size)
    for part in (model, processor, tokenizer()):
        part.save_pretrained(folder)
    return model, processor
