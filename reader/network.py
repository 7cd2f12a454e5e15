"""The tagger's network in PyTorch, begun from the lower layers of all-MiniLM-L6-v2.

`dialman.language.encoder` computes the same from the file that `save` writes.
"""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import nn
from torch.nn import functional

from dialman.language.encoder import HEADS, MASK, START, UNKNOWN, Pieces
from dialman.language.tagger import MOST_PIECES, Kind
from reader.stored import packed, trained

PRETRAINED = "sentence-transformers/all-MiniLM-L6-v2"
WIDTH = 384
COMMON = 9000  # BERT lists its pieces by frequency; those past this place are kept only if training uses them
DROPOUT = 0.1
_RENAMED = {
    "merge": "attention.output.dense",
    "first_norm": "attention.output.LayerNorm",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
    "second_norm": "output.LayerNorm",
}


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.attend, self.merge = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.widen, self.narrow = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)
        self.first_norm, self.second_norm = nn.LayerNorm(WIDTH), nn.LayerNorm(WIDTH)
        self.drop = nn.Dropout(DROPOUT)

    def forward(self, state: torch.Tensor, present: torch.Tensor) -> torch.Tensor:
        query, key, value = self.attend(state).unflatten(-1, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
        # Written out, as PyTorch's own attention trains several times slower on a CPU.
        with torch.autocast("cpu", enabled=False):
            scores = query.float() @ key.float().transpose(-1, -2) / query.shape[-1] ** 0.5
            gathered = scores.masked_fill(~present[:, None, None, :], -1e4).softmax(-1) @ value.float()
        state = self.first_norm(state + self.merge(gathered.transpose(1, 2).flatten(2)))
        wide = functional.gelu(self.widen(state))  # quicker here than the tanh form, and within 0.001 of it
        return self.second_norm(state + self.drop(self.narrow(wide)))


class Network(nn.Module):
    """`names` lists what each of the heads `labels`, `roles` and `traits` tells apart."""

    def __init__(
        self, words: Iterable[str], layers: int, names: Mapping[str, Sequence[str]], common: int = COMMON
    ) -> None:
        super().__init__()
        every = Path(hf_hub_download(PRETRAINED, "vocab.txt")).read_text(encoding="utf-8").split("\n")
        kept = _kept(every, words, common)
        self.pieces, self.names = Pieces([every[position] for position in kept]), names
        self.words, self.places = nn.Embedding(len(kept), WIDTH), nn.Embedding(MOST_PIECES, WIDTH)
        self.kinds, self.norm = nn.Embedding(len(Kind), WIDTH), nn.LayerNorm(WIDTH)
        self.layers = nn.ModuleList(Layer() for _ in range(layers))
        self.labels, self.roles, self.traits = (
            nn.Linear(WIDTH, len(names[head])) for head in ("labels", "roles", "traits")
        )
        self.drop = nn.Dropout(DROPOUT)
        self.load_state_dict(_pretrained(kept, layers), strict=False)
        # Words that training never sees must stay comparable with those that it does.
        self.words.requires_grad_(False)

    def forward(self, ids: torch.Tensor, kinds: torch.Tensor, present: torch.Tensor) -> torch.Tensor:
        state = self.drop(self.norm(self.words(ids) + self.places.weight[: ids.shape[1]] + self.kinds(kinds)))
        for layer in self.layers:
            state = layer(state, present)
        return self.drop(state)

    def resume(self, path: Path, kept: float = 1) -> None:
        """Begin from what `save` wrote for the same heads and layers. The words' vectors are never trained.

        The layers go only the share `kept` of the way there, so that they forget lines that they knew by heart.
        """
        weights = {name: torch.tensor(matrix) for name, matrix in trained(path).items()}
        for name, pretrained in self.layers.state_dict(prefix="layers.").items():
            weights[name] = pretrained.lerp(weights[name].float(), kept)
        self.load_state_dict(weights, strict=False)

    def save(self, path: Path) -> None:
        stored = {f"names.{head}": np.array(names) for head, names in self.names.items()}
        stored["pieces"] = np.frombuffer("\n".join(self.pieces.ids).encode(), np.uint8)
        stored |= packed({name: tensor.numpy() for name, tensor in self.state_dict().items()})
        np.savez_compressed(path, **stored)


def _kept(every: list[str], words: Iterable[str], common: int) -> list[int]:
    pieces = Pieces(every)
    used = {piece for word in words for piece in pieces.of(word)}
    return [
        position
        for position, piece in enumerate(every)
        if piece in (START, UNKNOWN, MASK)
        or position in used
        or (piece.isascii() and piece.removeprefix("##").isalpha() and (position < common or len(piece) == 3))
    ]


def _pretrained(kept: list[int], layers: int) -> dict[str, torch.Tensor]:
    bert = load_file(hf_hub_download(PRETRAINED, "model.safetensors"))
    weights = {
        "words.weight": bert["embeddings.word_embeddings.weight"][kept],
        "places.weight": bert["embeddings.position_embeddings.weight"],
        "kinds.weight": bert["embeddings.token_type_embeddings.weight"][0].repeat(len(Kind), 1),
    }
    for part in ("weight", "bias"):
        weights[f"norm.{part}"] = bert[f"embeddings.LayerNorm.{part}"]
        for layer in range(layers):
            ours, theirs = f"layers.{layer}", f"encoder.layer.{layer}"
            weights[f"{ours}.attend.{part}"] = torch.cat(
                [bert[f"{theirs}.attention.self.{name}.{part}"] for name in ("query", "key", "value")]
            )
            for name, old in _RENAMED.items():
                weights[f"{ours}.{name}.{part}"] = bert[f"{theirs}.{old}.{part}"]
    return weights
