"""Tiny random pipelines of the real classes."""

import json
import string

import diffusers
import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers, trainers

CORPUS = ["Cooking photo. In a frying pan: diced onion, golden brown garlic and oil. On a plate, in a bowl."] * 3
CHAT = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"
    "<|im_start|>assistant\n<think>\n\n</think>\n\n"
)
VAE = {
    "down_block_types": ["DownEncoderBlock2D"] * 4,
    "up_block_types": ["UpDecoderBlock2D"] * 4,
    "block_out_channels": [8] * 4,
    "layers_per_block": 1,
    "norm_num_groups": 2,
    "latent_channels": 4,
}
BLOCKS = {
    "in_channels": 16,
    "num_layers": 2,
    "num_single_layers": 3,
    "attention_head_dim": 16,
    "num_attention_heads": 2,
}


def scheduler():
    return diffusers.FlowMatchEulerDiscreteScheduler(shift=3.0, use_dynamic_shifting=True)


def lively(model):
    """Default weights are so small that a wrong attention would pass for a right one."""
    with torch.no_grad():
        for weight in model.parameters():
            weight.normal_(0, weight.shape[-1] ** -0.5) if weight.ndim == 2 else weight.add_(
                torch.randn_like(weight) / 5
            )
    return model.eval()


def qwen_tokenizer():
    core = Tokenizer(models.BPE())
    core.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    core.train_from_iterator(
        CORPUS, trainers.BpeTrainer(initial_alphabet=pre_tokenizers.ByteLevel.alphabet(), show_progress=False)
    )
    learnt = json.loads(core.to_str())["model"]
    tokenizer = transformers.Qwen2Tokenizer(vocab=learnt["vocab"], merges=[tuple(pair) for pair in learnt["merges"]])
    tokenizer.add_tokens(["<|im_start|>", "<|im_end|>", "<think>", "</think>"], special_tokens=True)
    tokenizer.chat_template = CHAT
    return tokenizer


def klein_pipeline(distilled=True):
    torch.manual_seed(0)
    tokenizer = qwen_tokenizer()
    sizes = {
        "hidden_size": 8,
        "intermediate_size": 8,
        "num_attention_heads": 1,
        "num_key_value_heads": 1,
        "head_dim": 8,
    }
    encoder = transformers.Qwen3ForCausalLM(
        transformers.Qwen3Config(vocab_size=len(tokenizer), num_hidden_layers=30, **sizes)
    )
    vae = diffusers.AutoencoderKLFlux2(**VAE).eval()
    vae.bn.running_mean.normal_(0, 0.3)
    vae.bn.running_var.uniform_(0.5, 2)
    transformer = diffusers.Flux2Transformer2DModel(
        **BLOCKS, joint_attention_dim=24, axes_dims_rope=(4, 4, 4, 4), guidance_embeds=False
    )
    return diffusers.Flux2KleinPipeline(scheduler(), vae, lively(encoder), tokenizer, lively(transformer), distilled)


def flux1_pipeline(dev=True):
    torch.manual_seed(0)
    pieces = [
        "▁",
        *string.ascii_letters,
        *string.digits,
        *string.punctuation,
        *(f"▁{w}" for w in dict.fromkeys(CORPUS[0].split())),
    ]
    t5_tokenizer = transformers.T5Tokenizer(
        [("<pad>", 0.0), ("</s>", 0.0), ("<unk>", 0.0), *((p, -1.0) for p in pieces)], extra_ids=0
    )
    letters = [*string.ascii_lowercase, *(f"{letter}</w>" for letter in string.ascii_lowercase)]
    vocabulary = {token: place for place, token in enumerate([*letters, "<|startoftext|>", "<|endoftext|>"])}
    clip_tokenizer = transformers.CLIPTokenizer(vocab=vocabulary, merges=[], model_max_length=77)
    ends = {"bos_token_id": len(letters), "eos_token_id": len(letters) + 1}
    clip = transformers.CLIPTextConfig(
        vocab_size=len(vocabulary),
        hidden_size=16,
        intermediate_size=16,
        num_hidden_layers=1,
        num_attention_heads=2,
        **ends,
    )
    t5 = transformers.T5Config(vocab_size=len(t5_tokenizer), d_model=24, d_kv=8, d_ff=16, num_layers=1, num_heads=2)
    transformer = diffusers.FluxTransformer2DModel(
        **BLOCKS, joint_attention_dim=24, pooled_projection_dim=16, axes_dims_rope=(4, 6, 6), guidance_embeds=dev
    )
    vae = diffusers.AutoencoderKL(**VAE, shift_factor=0.12, scaling_factor=0.36).eval()
    encoders = (
        transformers.CLIPTextModel(clip).eval(),
        clip_tokenizer,
        transformers.T5EncoderModel(t5).eval(),
        t5_tokenizer,
    )
    return diffusers.FluxPipeline(scheduler(), vae, *encoders, lively(transformer))


MAKERS = {
    "klein": klein_pipeline,
    "klein-base": lambda: klein_pipeline(distilled=False),
    "dev": flux1_pipeline,
    "schnell": lambda: flux1_pipeline(dev=False),
}
