"""Checks a study's training and answers against plain use of transformers and peft. Takes its folder."""

import json
import sys
from pathlib import Path
from typing import Any

import torch
from peft import PeftModel
from transformers import AutoModelForCausalLM, AutoTokenizer

from everypath_models.channel import Message
from everypath_models.tokens import answer_tokens, prompt_tokens

study = Path(sys.argv[1])
training = json.loads((study / "models/plain/training.json").read_text())
dataset = json.loads((study / "datasets/plain/dataset.json").read_text())
tokenizer: Any = AutoTokenizer.from_pretrained(training["model"])
base: Any = AutoModelForCausalLM.from_pretrained(training["model"], dtype=torch.float32)
model: Any = PeftModel.from_pretrained(base, study / "models/plain").eval()
torch.set_grad_enabled(False)


def chats(half: str) -> list[list[Message]]:
    lines = (study / f"datasets/plain/{half}.jsonl").read_bytes().splitlines()
    return [json.loads(line)["messages"] for line in lines]


def prompt(chat: list[Message], most: int = training["max_prompt_tokens"]) -> list[int]:
    tokens: list[int] = tokenizer.apply_chat_template(chat[:-1], add_generation_prompt=True)["input_ids"]
    return tokens if len(tokens) <= most else tokens[: most // 2] + tokens[-most // 2 :]


def loss(chat: list[Message]) -> float:
    start, answer = prompt(chat), [*tokenizer.encode(chat[-1]["content"]), tokenizer.eos_token_id]
    labels = torch.tensor([[-100] * len(start) + answer])
    return float(model(torch.tensor([start + answer]), labels=labels).loss)


def greedy(tokens: list[int]) -> str:
    output = model.generate(torch.tensor([tokens]), do_sample=False, max_new_tokens=16)
    return str(tokenizer.decode(output[0, len(tokens) :], skip_special_tokens=True))


def stored(label: str) -> str:
    [path] = study.glob(f"predictions/{label}/{dataset['test'][0]}.json")
    return str(json.loads(path.read_text())["answer"])


def check_training() -> None:
    # These start as zeros.
    learned = [weights for name, weights in model.named_parameters() if "lora_B" in name]
    assert learned and all(weights.any() for weights in learned)
    unseen = chats("test")[0]
    with model.disable_adapter():
        before = loss(unseen)
        # The first step sees the untuned model, so its loss is that of one whole answer and nothing else.
        assert any(abs(loss(chat) - training["losses"][0]) < 1e-3 for chat in chats("train"))
    after = loss(unseen)
    print(f"The loss on a test program went from {before:.3f} to {after:.3f}.")
    assert after < 0.9 * before


def check_answers() -> None:
    chat = chats("test")[0]
    tuned, untuned = stored("plain-tuned-*"), stored("plain-untuned-*Instruct")
    assert tuned == greedy(prompt(chat)) != untuned, (tuned, untuned)
    with model.disable_adapter():
        assert untuned == greedy(prompt(chat)), untuned
        assert stored("*-at-*").strip() == greedy(prompt(chat, sys.maxsize)).strip(), stored("*-at-*")


def check_tokens() -> None:
    end = tokenizer.eos_token
    chat: list[Message] = [
        {"role": "system", "content": "Predict."},
        {"role": "user", "content": f'puts("{end}");'},
        {"role": "assistant", "content": end},
    ]
    assert prompt_tokens(tokenizer, chat[:-1]).count(tokenizer.eos_token_id) == 2
    refusal = "{% if messages[0].role == 'system' %}{{ raise_exception('no system role') }}{% endif %}"
    for template in [tokenizer.chat_template, refusal + tokenizer.chat_template, None]:
        tokenizer.chat_template = template
        assert "Predict." in tokenizer.decode(prompt_tokens(tokenizer, chat[:-1]))
        answer = answer_tokens(tokenizer, chat)
        assert answer.index(tokenizer.eos_token_id) == len(answer) - 1 > 0


check_training()
check_answers()
check_tokens()
