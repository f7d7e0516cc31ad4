"""Fine-tunes a model with LoRA, one example to a step, so that nothing is padded."""

import inspect
import math
import shutil
import time
from pathlib import Path
from typing import Any

import psutil
import torch
from datasets import Dataset
from peft import LoraConfig
from transformers import (
    PreTrainedModel,
    PrinterCallback,
    TrainerCallback,
    TrainerControl,
    TrainerState,
    TrainingArguments,
)
from trl.trainer.sft_config import SFTConfig
from trl.trainer.sft_trainer import SFTTrainer

from everypath_models.channel import Channel, Refusal, TrainingJob
from everypath_models.loading import Loaded, load
from everypath_models.tokens import answer_tokens, prompt_tokens, without_middle

RANK = 16
# Wider models need smaller steps. This is high, because a study has only about a hundred examples.
LEARNING_RATE_TIMES_WIDTH = 0.5
SECONDS_BETWEEN_CHECKPOINTS = 30
# Marks a checkpoint that no kill has cut short.
WHOLE = "whole"
NO_LOSS = -100
SHORTEST_PROMPT = 16


def train(job: TrainingJob, channel: Channel) -> None:
    loaded = load(job["model"], job["threads"])
    model = loaded.model
    rows, shortened = tokenize(job, loaded)
    folder = Path(job["folder"])
    checkpoint = last_checkpoint(folder)
    settings = SFTConfig(
        output_dir=str(folder),
        max_steps=job["steps"],
        seed=job["seed"],
        per_device_train_batch_size=1,
        learning_rate=LEARNING_RATE_TIMES_WIDTH / model.config.get_text_config().hidden_size,
        lr_scheduler_type="linear",
        bf16=model.dtype == torch.bfloat16,
        use_cpu=model.device.type == "cpu",
        gradient_checkpointing=not activations_fit(model, max(len(row["labels"]) for row in rows)),
        max_length=None,
        pad_to_multiple_of=None,
        dataset_kwargs={"skip_prepare_dataset": True},
        dataloader_pin_memory=False,
        save_strategy="no",
        logging_steps=1,
        logging_nan_inf_filter=False,
        disable_tqdm=True,
        report_to="none",
    )
    trainer = AnswerTrainer(
        model=model,
        args=settings,
        train_dataset=Dataset.from_list(rows),
        processing_class=loaded.tokenizer,
        peft_config=LoraConfig(
            r=RANK, lora_alpha=2 * RANK, target_modules="all-linear", task_type="CAUSAL_LM"
        ),
        callbacks=[Progress(channel, folder)],
    )
    trainer.remove_callback(PrinterCallback)
    channel.send("started", device=model.device.type, shortened=shortened)
    trainer.train(resume_from_checkpoint=str(checkpoint) if checkpoint else None)
    trainer.save_model(str(folder / "adapter"))


def tokenize(job: TrainingJob, loaded: Loaded) -> tuple[list[dict[str, list[int]]], int]:
    """Also counts the prompts that were shortened."""
    rows, shortened = [], 0
    for number, example in enumerate(job["examples"], 1):
        answer = answer_tokens(loaded.tokenizer, example)
        room = loaded.window - len(answer)
        if room < SHORTEST_PROMPT:
            raise Refusal(
                f"the answer of example {number} has {len(answer)} tokens, and the model reads only "
                f"{loaded.window}; choose another model, or make a dataset with shorter answers"
            )
        whole = prompt_tokens(loaded.tokenizer, example[:-1])
        prompt = without_middle(whole, min(job["max_prompt_tokens"], room))
        shortened += len(prompt) < len(whole)
        rows.append({"input_ids": prompt + answer, "labels": [NO_LOSS] * len(prompt) + answer})
    return rows, shortened


def last_checkpoint(folder: Path) -> Path | None:
    """Removes all others."""
    checkpoints = sorted(folder.glob("checkpoint-*"), key=lambda path: int(path.name.partition("-")[2]))
    last = next((path for path in reversed(checkpoints) if (path / WHOLE).exists()), None)
    for path in checkpoints:
        if path != last:
            shutil.rmtree(path)
    return last


def activations_fit(model: PreTrainedModel, tokens: int) -> bool:
    """If they do not, each layer is computed twice, which takes half as long again."""
    shape = model.config.get_text_config()
    kept_for_each_unit = 32
    needed = tokens * shape.num_hidden_layers * shape.hidden_size * kept_for_each_unit * model.dtype.itemsize
    free = torch.cuda.mem_get_info()[0] if model.device.type == "cuda" else psutil.virtual_memory().available
    return bool(needed < 0.7 * free)


class AnswerTrainer(SFTTrainer):
    """Computes logits only where the answer is, and nothing from them but the loss."""

    def compute_loss(
        self, model: Any, inputs: Any, return_outputs: bool = False, num_items_in_batch: Any = None
    ) -> torch.Tensor:
        # There is a row for each GPU, and shorter ones are padded at the end.
        labels = inputs["labels"][:, 1:]
        kept = labels.shape[1] - int((labels != NO_LOSS).any(dim=0).nonzero()[0])
        base = self.accelerator.unwrap_model(model).get_base_model()
        can_skip = "logits_to_keep" in inspect.signature(base.forward).parameters
        skipping = {"logits_to_keep": kept} if can_skip else {}
        logits = model(input_ids=inputs["input_ids"][:, :-1], use_cache=False, **skipping).logits
        return torch.nn.functional.cross_entropy(
            logits[:, -kept:].flatten(0, 1).float(), labels[:, -kept:].flatten(), ignore_index=NO_LOSS
        )


class Progress(TrainerCallback):
    """Reports each step's loss, and keeps one whole checkpoint."""

    def __init__(self, channel: Channel, folder: Path) -> None:
        self._channel = channel
        self._folder = folder
        self._saved_at = -math.inf

    def on_train_begin(
        self, args: TrainingArguments, state: TrainerState, control: TrainerControl, **_: Any
    ) -> None:
        losses = [entry["loss"] for entry in state.log_history if "loss" in entry]
        self._channel.send("resumed", losses=losses)

    def on_step_end(
        self, args: TrainingArguments, state: TrainerState, control: TrainerControl, **_: Any
    ) -> None:
        is_due = time.monotonic() - self._saved_at >= SECONDS_BETWEEN_CHECKPOINTS
        control.should_save = is_due and state.global_step < state.max_steps

    def on_log(self, args: TrainingArguments, state: TrainerState, control: TrainerControl, **_: Any) -> None:
        loss = state.log_history[-1].get("loss")
        if loss is None:
            return
        if not math.isfinite(loss):
            raise Refusal(f"the loss at step {state.global_step} is not a number; choose another model")
        self._channel.send("stepped", loss=loss)

    def on_save(
        self, args: TrainingArguments, state: TrainerState, control: TrainerControl, **_: Any
    ) -> None:
        (self._folder / f"checkpoint-{state.global_step}" / WHOLE).touch()
        last_checkpoint(self._folder)
        self._saved_at = time.monotonic()
