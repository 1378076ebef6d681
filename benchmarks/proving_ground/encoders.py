"""The parts that stay frozen while a transformer learns: the VAE and the text encoders, of the real classes."""

import random
import re

import diffusers
import numpy as np
import torch
import torch.nn.functional as F
import transformers
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

from cooksight.illustrate.backbones.klein import LAYERS
from cooksight.illustrate.context import SEPARATOR
from proving_ground import pictures
from proving_ground.fitting import fit
from proving_ground.kitchen import CUTS, FOODS, Dish

WIDTH, T5_TOKENS = 48, 256
SPECIAL = ["<pad>", "<unk>", "</s>", "<user>"]
VAE = {
    "down_block_types": ["DownEncoderBlock2D"] * 3,
    "up_block_types": ["UpDecoderBlock2D"] * 3,
    "block_out_channels": [8, 16, 32],
    "layers_per_block": 1,
    "norm_num_groups": 2,
    "latent_channels": 4,
    "mid_block_add_attention": False,
}


def planes(drawn: list[np.ndarray]) -> torch.Tensor:
    return torch.from_numpy(np.stack(drawn)).permute(0, 3, 1, 2) / 127.5 - 1


def teach_vae(model, pupil, dishes: list[Dish], minutes: float) -> None:
    rng = random.Random(minutes)

    def loss():
        latents = model.encode(truth := some_pictures(dishes, rng, 6)).latent_dist.mode()
        decoded = model.decode(latents + 0.1 * torch.randn_like(latents)).sample
        return F.smooth_l1_loss(decoded, truth, beta=0.3) + 0.003 * latents.square().mean()

    model.requires_grad_(False).to(memory_format=torch.channels_last)
    fit("vae", [pupil.requires_grad_()], loss, minutes, 3e-3)
    model.to(memory_format=torch.contiguous_format).eval()


def some_pictures(dishes: list[Dish], rng: random.Random, count: int) -> torch.Tensor:
    scenes = [rng.choice(rng.choice(dishes).scenes) for _ in range(count)]
    return planes([pictures.draw(scene, pictures.chance_look(rng), rng) for scene in scenes])


def vae(dishes: list[Dish], minutes: float) -> diffusers.AutoencoderKL:
    model = diffusers.AutoencoderKL(**VAE)
    teach_vae(model, model, dishes, minutes)
    teach_vae(model, model.decoder, dishes, 2 * minutes / 3)
    with torch.no_grad():
        spread, mean = torch.std_mean(model.encode(some_pictures(dishes, random.Random(0), 256)).latent_dist.mode())
    model.register_to_config(shift_factor=mean.item(), scaling_factor=1 / spread.item())
    return model


def for_klein(trained: diffusers.AutoencoderKL) -> diffusers.AutoencoderKLFlux2:
    model = diffusers.AutoencoderKLFlux2(**VAE).eval()
    model.load_state_dict(trained.state_dict(), strict=False)
    model.bn.running_mean.fill_(trained.config.shift_factor)
    model.bn.running_var.fill_(trained.config.scaling_factor**-2)
    return model


def tokenizer(dishes: list[Dish]) -> transformers.PreTrainedTokenizerFast:
    texts = " ".join(f"{each.plan.title} {step.text} {step.caption}" for each in dishes for step in each.plan.steps)
    words = [*SPECIAL, *sorted(set(re.findall(r"\w+|[^\w\s]", texts.lower())))]
    core = Tokenizer(models.WordLevel({word: place for place, word in enumerate(words)}, "<unk>"))
    core.normalizer, core.pre_tokenizer = normalizers.Lowercase(), pre_tokenizers.Whitespace()
    core.post_processor = processors.TemplateProcessing("$A </s>", special_tokens=[("</s>", SPECIAL.index("</s>"))])
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=core,
        **dict(zip(("pad_token", "unk_token", "eos_token", "bos_token"), SPECIAL, strict=True)),
        model_max_length=77,
        chat_template="<user> {{ messages[0].content }}",
    )


def teach_reading(name: str, model, run, words, dishes: list[Dish], minutes: float, length: int | None) -> None:
    """Teach what a large encoder knows: each word, and that a food keeps the cut that an earlier sentence gave it."""
    head, rng = torch.nn.Linear(WIDTH, len(words) + len(CUTS) + 1), random.Random(0)
    cut_words = {word.lower(): number for number, pair in enumerate(CUTS.items(), 1) for word in pair}

    def labels(ids):
        known, pending = {}, 0
        for word in words.convert_ids_to_tokens(ids):
            if word in FOODS:
                known[word], pending = pending or known.get(word, 0), 0
            pending = cut_words.get(word, pending)
            yield known.get(word, -100)

    def loss():
        field = rng.choice(("text", "text", "caption"))
        runs = [[getattr(step, field) for step in rng.choice(dishes).plan.steps] for _ in range(8 if length else 24)]
        texts = [SEPARATOR.join(each) if rng.random() < 0.7 else rng.choice(each) for each in runs]
        padding = {"padding": "max_length", "max_length": length} if length else {"padding": True}
        ids = words(texts if length else [f"<user> {text}" for text in texts], **padding, return_tensors="pt").input_ids
        word, cut = head(run(ids)).flatten(0, 1).split([len(words), len(CUTS) + 1], 1)
        cuts = torch.tensor([label for row in ids.tolist() for label in labels(row)])
        return F.cross_entropy(word, ids.flatten(), ignore_index=0) + F.cross_entropy(cut, cuts)

    fit(name, [model, head], loss, minutes, 4e-3)


def t5(words, dishes: list[Dish], minutes: float) -> transformers.T5EncoderModel:
    sizes = {"d_model": WIDTH, "d_kv": 16, "d_ff": 2 * WIDTH, "num_layers": 3, "num_heads": 3, "dropout_rate": 0.0}
    model = transformers.T5EncoderModel(transformers.T5Config(vocab_size=len(words), **sizes))
    biases = model.encoder.block[0].layer[0].SelfAttention.relative_attention_bias.weight.T.data
    for slope, bias in zip((2, 0.5, 0), biases, strict=True):
        bias.copy_(-slope * (torch.arange(len(bias)) % 16))  # near words first, or the padding drowns them
    teach_reading("t5", model, lambda ids: model(ids)[0], words, dishes, minutes, T5_TOKENS)
    return model.eval()


def clip(words) -> transformers.CLIPTextModel:
    """Untrained: the pooled vector tells this FLUX.1 next to nothing."""
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 1}
    ends = {"bos_token_id": words.bos_token_id, "eos_token_id": words.eos_token_id, "pad_token_id": 0}
    return transformers.CLIPTextModel(transformers.CLIPTextConfig(vocab_size=len(words), **sizes, **ends)).eval()


def qwen(words, dishes: list[Dish], minutes: float) -> transformers.Qwen3ForCausalLM:
    """Three layers learn. They become the three that klein reads, and the others pass their input on."""

    def made(layers):
        sizes = {"hidden_size": WIDTH, "intermediate_size": WIDTH, "num_attention_heads": 3, "num_key_value_heads": 3}
        config = transformers.Qwen3Config(vocab_size=len(words), num_hidden_layers=layers, head_dim=16, **sizes)
        return transformers.Qwen3ForCausalLM(config)

    small, whole = made(len(LAYERS)).model, made(max(LAYERS) + 1)
    small.embed_tokens.weight.data.normal_()
    teach_reading("qwen", small, lambda ids: small(ids, use_cache=False)[0], words, dishes, minutes, None)
    for layer in whole.model.layers:
        layer.self_attn.o_proj.weight.data.zero_()
        layer.mlp.down_proj.weight.data.zero_()
    whole.model.embed_tokens.load_state_dict(small.embed_tokens.state_dict())
    for place, layer in zip(LAYERS, small.layers, strict=True):
        whole.model.layers[place - 1].load_state_dict(layer.state_dict())
    return whole.eval()
