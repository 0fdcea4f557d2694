"""MGNet's sentence-level and token-level encoders (THiFLY, sections 4.1.2 and 4.1.3)."""

import math

import torch
from torch import Tensor, nn

LINES_AT_ONCE = 64
"""Lines go through the token-level BiLSTM in groups of similar length, so one long line pads few others."""


def max_pool(states: Tensor, owners: Tensor, count: int) -> Tensor:
    """The maximum of `states` (n, width) over the rows of each of `count` owners."""
    index = owners[:, None].expand_as(states)
    return states.new_zeros(count, states.size(1)).scatter_reduce(0, index, states, "amax", include_self=False)


class MaskedBiLSTM(nn.Module):
    """Two LSTMs over right-padded rows. Packed sequences would give the same, without the fused CPU kernel."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.forwards = nn.LSTM(width, width, batch_first=True)
        self.backwards = nn.LSTM(width, width, batch_first=True)

    def forward(self, states: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """Both directions' states at each step (rows, steps, 2 width), and their last states (rows, 2 width)."""
        rows = torch.arange(len(states), device=states.device)
        mirrored = (lengths[:, None] - 1 - torch.arange(states.size(1), device=states.device)).clamp(min=0)
        ahead, _ = self.forwards(states)
        behind, _ = self.backwards(states[rows[:, None], mirrored])
        last = torch.cat([ahead[rows, lengths - 1], behind[rows, lengths - 1]], dim=-1)
        return torch.cat([ahead, behind[rows[:, None], mirrored]], dim=-1), last


class SentenceBiLSTM(nn.Module):
    def __init__(self, width: int, gives_lines: bool, gives_summary: bool) -> None:
        super().__init__()
        self.lstm = MaskedBiLSTM(width)
        self.line_projection = nn.Linear(2 * width, width) if gives_lines else nn.Identity()
        self.summary_projection = nn.Linear(2 * width, width) if gives_summary else nn.Identity()

    def forward(self, sentences: Tensor, present: Tensor) -> tuple[Tensor, Tensor]:
        steps, last = self.lstm(sentences, present.sum(dim=1))  # Equations 4 and 5
        return self.line_projection(steps), self.summary_projection(last)  # Equations 6 and 7


class SentenceTransformer(nn.Module):
    def __init__(self, width: int, layers: int, dropout: float) -> None:
        super().__init__()
        heads = math.gcd(width, max(1, width // 32))
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(width, heads, 4 * width, dropout, "gelu", batch_first=True)
            for _ in range(layers)
        )

    def forward(self, sentences: Tensor, present: Tensor) -> tuple[Tensor, Tensor]:
        for layer in self.layers:
            sentences = layer(sentences, src_key_padding_mask=~present)  # Equation 8
        return sentences, sentences[:, 0]  # Equation 9


class TokenBiLSTM(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.lstm = MaskedBiLSTM(width)
        self.projection = nn.Linear(2 * width, width)

    def forward(self, states: Tensor, in_statement: Tensor, line_of_token: Tensor, line_count: int) -> Tensor:
        """Reads each line after the copy of the statement in the window where that line starts.

        `states` is (windows, tokens, width). `in_statement` and `line_of_token` (-1 outside lines) lack the width.
        """
        width = states.size(1)
        line_tokens = (line_of_token.flatten() >= 0).nonzero().squeeze(1)
        line_lengths = line_of_token.flatten()[line_tokens].bincount(minlength=line_count)
        line_starts = line_lengths.cumsum(0) - line_lengths
        windows = line_tokens[line_starts] // width
        statement_starts = windows * width + in_statement.int().argmax(dim=1)[windows]
        statement_lengths = in_statement.sum(dim=1)[windows]
        lengths = statement_lengths + line_lengths

        order = lengths.argsort()
        last_states = []
        for group in order.split(LINES_AT_ONCE):
            steps = torch.arange(int(lengths[group].max()), device=states.device)
            into_line = steps - statement_lengths[group, None]
            from_line = line_tokens[(line_starts[group, None] + into_line).clamp(0, len(line_tokens) - 1)]
            tokens = torch.where(into_line < 0, statement_starts[group, None] + steps, from_line)
            _, last = self.lstm(
                nn.functional.embedding(tokens, states.flatten(0, 1)), lengths[group]
            )  # Equations 10, 11
            last_states.append(last)
        return self.projection(torch.cat(last_states)[order.argsort()])  # Equation 12
