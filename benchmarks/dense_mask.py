"""One pass of the CookAnything method on FLUX.1, at the cost of its authors' way: a baseline, not a product.

The regional branch is one sequence of all texts and pictures under a dense boolean mask, and each branch computes its
own picture projections. It runs on an untouched transformer, with diffusers' stock attention.
"""

import math

import torch

from cooksight.illustrate.sampling import velocity as ours  # noqa: F401


def theirs(backbone, model, prompts, latents, time, settings):
    steps, text_tokens, _ = prompts.steps.shape
    device, picture_tokens, blend = model.device, latents.shape[1], settings.blend

    def sent(tensor):
        return tensor.to(device, model.dtype)

    conditions = {name: sent(value) for name, value in backbone.conditions(prompts.pooled, settings).items()}
    temb = model.time_text_embed(
        sent(time[None] / 1000) * 1000, conditions["guidance"] * 1000, conditions["pooled_projections"]
    )
    pictures = model.x_embedder(sent(latents.flatten(0, 1)[None]))
    texts, goal = (model.context_embedder(sent(each[None])) for each in (prompts.steps.flatten(0, 1), prompts.goal))
    text_ids, picture_ids = backbone.positions(text_tokens, *[math.isqrt(picture_tokens)] * 2)
    regional_rotary, whole_rotary = (
        model.pos_embed(torch.cat([text_ids.repeat(count, 1), picture_ids.repeat(steps, 1)]).to(device))
        for count in (steps, 1)
    )
    owners = torch.cat([torch.arange(steps, device=device).repeat_interleave(n) for n in (text_tokens, picture_tokens)])
    mask = owners[:, None] == owners

    for block in model.transformer_blocks:
        normed, *gates = block.norm1(pictures, emb=temb)
        goal_normed, *goal_gates = block.norm1_context(goal, emb=temb)
        texts_normed, *text_gates = block.norm1_context(texts, emb=temb)
        whole, goal_attended = block.attn(normed, goal_normed, image_rotary_emb=whole_rotary)
        regional, texts_attended = block.attn(normed, texts_normed, mask, regional_rotary)
        pictures = finish_double(pictures, regional.lerp(whole, blend), gates, block.norm2, block.ff)
        goal = finish_double(goal, goal_attended, goal_gates, block.norm2_context, block.ff_context)
        texts = finish_double(texts, texts_attended, text_gates, block.norm2_context, block.ff_context)

    size = pictures.shape[1]
    regional, whole = torch.cat([texts, pictures], dim=1), torch.cat([goal, pictures], dim=1)
    for block in model.single_transformer_blocks:
        (regional_normed, gate), (whole_normed, _) = block.norm(regional, emb=temb), block.norm(whole, emb=temb)
        whole_attended = block.attn(whole_normed, image_rotary_emb=whole_rotary)
        attended = block.attn(regional_normed, attention_mask=mask, image_rotary_emb=regional_rotary)
        attended[:, -size:] = attended[:, -size:].lerp(whole_attended[:, -size:], blend)
        regional = finish_single(block, regional, regional_normed, attended, gate)
        whole = finish_single(block, whole, whole_normed, whole_attended, gate)
    return model.proj_out(model.norm_out(regional[:, -size:], temb)).to(latents).reshape(latents.shape)


def finish_double(stream, attended, gates, norm, feed_forward):
    gate, shift, scale, mlp_gate = (each[:, None] for each in gates)
    stream = stream + gate * attended
    return stream + mlp_gate * feed_forward(norm(stream) * (1 + scale) + shift)


def finish_single(block, stream, normed, attended, gate):
    return stream + gate[:, None] * block.proj_out(torch.cat([attended, block.act_mlp(block.proj_mlp(normed))], dim=2))
