"""Turns conversations into tokens, in the same way for training and for asking."""

from jinja2 import TemplateError
from transformers import PreTrainedTokenizerBase

from everypath_models.channel import Message


def prompt_tokens(tokenizer: PreTrainedTokenizerBase, question: list[Message]) -> list[int]:
    text = _render(tokenizer, question)
    # A template writes the opening token itself.
    return list(tokenizer.encode(text, add_special_tokens=not tokenizer.chat_template))


def answer_tokens(tokenizer: PreTrainedTokenizerBase, example: list[Message]) -> list[int]:
    """The last message, with the token that ends it."""
    prompt, whole = _render(tokenizer, example[:-1]), _render(tokenizer, example)
    if tokenizer.chat_template and whole.startswith(prompt):
        text = whole.removeprefix(prompt).rstrip()
    else:
        text = f"{_as_text(tokenizer, example[-1]['content'])}{tokenizer.eos_token or ''}"
    return list(tokenizer.encode(text, add_special_tokens=False))


def without_middle(prompt: list[int], most: int) -> list[int]:
    """The start has the instructions, and the end has the inputs and the cue to answer."""
    if len(prompt) <= most:
        return prompt
    head = most // 2
    return prompt[:head] + prompt[len(prompt) - (most - head) :]


def _render(tokenizer: PreTrainedTokenizerBase, messages: list[Message]) -> str:
    turns = [{"role": turn["role"], "content": _as_text(tokenizer, turn["content"])} for turn in messages]
    if not tokenizer.chat_template:
        return "".join(f"{turn['role']}:\n{turn['content']}\n\n" for turn in turns) + "assistant:\n"
    try:
        return _apply_template(tokenizer, turns)
    except TemplateError:
        # Some templates have no system role.
        first, second, *rest = turns
        joined = {"role": "user", "content": f"{first['content']}\n\n{second['content']}"}
        return _apply_template(tokenizer, [joined, *rest])


def _apply_template(tokenizer: PreTrainedTokenizerBase, turns: list[dict[str, str]]) -> str:
    is_question = turns[-1]["role"] != "assistant"
    return str(
        tokenizer.apply_chat_template(
            turns, tokenize=False, add_generation_prompt=is_question, enable_thinking=False
        )
    )


def _as_text(tokenizer: PreTrainedTokenizerBase, content: str) -> str:
    """Splits any control token that a program happens to spell, so that it cannot end a turn."""
    for token in tokenizer.added_tokens_decoder.values():
        if token.special:
            content = content.replace(token.content, f"{token.content[:1]} {token.content[1:]}")
    return content
