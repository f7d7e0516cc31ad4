"""Answers questions greedily, one at a time, so that each time is that answer's own."""

import time
from typing import Any

import torch
from peft import PeftModel
from transformers import GenerationConfig

from everypath_models.channel import AnsweringJob, Channel
from everypath_models.loading import load
from everypath_models.tokens import prompt_tokens, without_middle


def answer(job: AnsweringJob, channel: Channel) -> None:
    loaded = load(job["model"], job["threads"])
    tokenizer = loaded.tokenizer
    model: Any = loaded.model
    if job["adapter"] is not None:
        model = PeftModel.from_pretrained(model, job["adapter"]).merge_and_unload()
    model.eval()

    answer_room = min(job["max_answer_tokens"], loaded.window // 2)
    prompt_room = min(job["max_prompt_tokens"], loaded.window - answer_room)
    wholes = [prompt_tokens(tokenizer, question) for question in job["questions"]]
    shortened = sum(len(whole) > prompt_room for whole in wholes)
    channel.send("started", device=model.device.type, shortened=shortened)

    own_ends = model.generation_config.eos_token_id
    ends = [*(own_ends if isinstance(own_ends, list) else [own_ends]), tokenizer.eos_token_id]
    ends = [token for token in ends if token is not None]
    # The model's own settings may sample, or punish repetition.
    model.generation_config = GenerationConfig(
        do_sample=False,
        max_new_tokens=answer_room,
        eos_token_id=ends,
        pad_token_id=ends[0] if ends else 0,
    )
    for whole in wholes:
        started = time.perf_counter()
        prompt = torch.tensor([without_middle(whole, prompt_room)], device=model.device)
        output = model.generate(prompt, attention_mask=torch.ones_like(prompt))
        text = tokenizer.decode(output[0, prompt.shape[1] :], skip_special_tokens=True)
        channel.send("answered", text=text, seconds=time.perf_counter() - started)
