"""Loads a model onto the best device at hand."""

import sys
from dataclasses import dataclass

import torch
import transformers
from huggingface_hub.utils.tqdm import enable_progress_bars
from transformers import AutoModelForCausalLM, AutoTokenizer, PreTrainedModel, PreTrainedTokenizerBase

from everypath_models.channel import Refusal


@dataclass(frozen=True)
class Loaded:
    model: PreTrainedModel
    tokenizer: PreTrainedTokenizerBase
    # The most tokens that a prompt and its answer can have together.
    window: int


def load(name: str, threads: int | None) -> Loaded:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    if sys.stderr.isatty():
        enable_progress_bars()
    if threads:
        torch.set_num_threads(threads)
    device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    # Most CPUs only emulate the narrow types.
    is_narrow = device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
    try:
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        model = AutoModelForCausalLM.from_pretrained(
            name,
            dtype=torch.bfloat16 if is_narrow else torch.float32,
            device_map=device,
            trust_remote_code=False,
        )
    # The hub, the tokenizers and each format of weights have exceptions of their own.
    except Exception as cause:
        reason = str(cause).strip().partition("\n")[0]
        raise Refusal(
            f"cannot load the model {name}; "
            f"--model takes a causal language model, by its name on the hub or its folder ({reason})"
        ) from cause
    window = getattr(model.config.get_text_config(), "max_position_embeddings", None)
    return Loaded(model, tokenizer, window or tokenizer.model_max_length)
