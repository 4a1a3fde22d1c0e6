"""A model of the T5 family from Hugging Face, whose attention heads can be re-weighted for one call."""

from contextlib import ExitStack

import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer


class Model:
    def __init__(self, name: str) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(name)
        self.network = AutoModelForSeq2SeqLM.from_pretrained(name)

    def generate(
        self, prompt: str, max_tokens: int, temperature: float, seed: int, head_weights: tuple[float, ...]
    ) -> tuple[str, int, int]:
        """The reply, and the numbers of tokens read and written."""
        inputs = self.tokenizer(prompt, return_tensors="pt")
        sampling = {"do_sample": True, "temperature": float(temperature)} if temperature > 0 else {}
        torch.manual_seed(seed)
        with self.reweighted(head_weights):
            [output] = self.network.generate(**inputs, max_new_tokens=max_tokens, **sampling)
        return self.tokenizer.decode(output, skip_special_tokens=True), inputs.input_ids.shape[1], len(output) - 1

    def reweighted(self, weights: tuple[float, ...]) -> ExitStack:
        """Scales each head of the decoder's attention to the prompt, in every layer, until the block ends."""
        hooks = ExitStack()
        if not weights:
            return hooks
        config = self.network.config
        if len(weights) != config.num_heads:
            raise ValueError(f"head_weights needs {config.num_heads} numbers for this model, one for each head")
        # The output projection reads the heads side by side, so scaling a slice of its input scales one head.
        scale = torch.tensor(weights).repeat_interleave(config.d_kv)
        for block in self.network.decoder.block:
            projection = block.layer[1].EncDecAttention.o
            hooks.enter_context(projection.register_forward_pre_hook(lambda _, inputs: inputs[0] * scale))
        return hooks
