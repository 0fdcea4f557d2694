"""MGNet's sentence-level and token-level encoders (THiFLY, sections 4.1.2 and 4.1.3)."""

import math
from collections.abc import Callable

import torch
from torch import Tensor, nn

ROWS_A_STEP_COSTS = 12
"""The fixed cost of one LSTM step, which is reading its weights, as an equivalent number of batch rows."""


def max_pool(states: Tensor, owners: Tensor, count: int) -> Tensor:
    """Max-pools `states` (n, width) into (count, width). `owners` gives the output row of each input row."""
    index = owners[:, None].expand_as(states)
    return states.new_zeros(count, states.size(1)).scatter_reduce(0, index, states, "amax", include_self=False)


def group_sizes(lengths: list[int]) -> list[int]:
    """Groups ascending lengths into batches, and returns their sizes.

    A new batch starts where padding the shorter rows would cost more than a pass of their own.
    """
    sizes: list[int] = []
    longest = 0
    for left in range(len(lengths), 0, -1):
        length = lengths[left - 1]
        if not sizes or left * (longest - length) > 2 * ROWS_A_STEP_COSTS * length:
            sizes.append(0)
            longest = length
        sizes[-1] += 1
    return sizes[::-1]


def last_states(read: Callable[[Tensor, Tensor], Tensor], lengths: Tensor) -> Tensor:
    """Returns each row's state at its last step. `read(rows, steps)` runs the LSTM on rows of similar length."""
    order = lengths.argsort()
    last = []
    for rows in order.split(group_sizes(lengths[order].tolist())):
        states = read(rows, torch.arange(int(lengths[rows[-1]]), device=rows.device))
        last.append(states[torch.arange(len(rows), device=rows.device), lengths[rows] - 1])
    return torch.cat(last)[order.argsort()]


class MaskedBiLSTM(nn.Module):
    """A BiLSTM over right-padded rows. It gives the same as packed sequences, which cannot use the fused CPU kernel."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.forwards = nn.LSTM(width, width, batch_first=True)
        self.backwards = nn.LSTM(width, width, batch_first=True)

    def forward(self, states: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """Returns both directions' states at each step (rows, steps, 2 width), and the last ones (rows, 2 width)."""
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
        width, tokens = states.size(1), states.flatten(0, 1)
        line_tokens = (line_of_token.flatten() >= 0).nonzero().squeeze(1)
        line_lengths = line_of_token.flatten()[line_tokens].bincount(minlength=line_count)
        line_starts = line_lengths.cumsum(0) - line_lengths
        windows = line_tokens[line_starts] // width
        statement_lengths = in_statement.sum(dim=1)
        statement_starts = torch.arange(len(states), device=states.device) * width + in_statement.int().argmax(dim=1)

        def token_at(lines: Tensor, steps: Tensor) -> Tensor:
            """Returns the token states at `steps` from each line's start. Negative steps index the statement."""
            from_line = line_tokens[(line_starts[lines, None] + steps).clamp(0, len(line_tokens) - 1)]
            from_statement = (statement_starts + statement_lengths)[windows[lines], None] + steps
            return nn.functional.embedding(torch.where(steps < 0, from_statement.clamp(min=0), from_line), tokens)

        # Forwards, the state after the statement is the same for all the lines of a window.
        statements = nn.utils.rnn.pack_sequence(
            states[in_statement].split(statement_lengths.tolist()),  # type: ignore[arg-type]
            enforce_sorted=False,
        )
        _, (hidden, cell) = self.lstm.forwards(statements)

        def ahead(lines: Tensor, steps: Tensor) -> Tensor:  # Equation 10
            return self.lstm.forwards(token_at(lines, steps), (hidden[:, windows[lines]], cell[:, windows[lines]]))[0]

        def behind(lines: Tensor, steps: Tensor) -> Tensor:  # Equation 11
            return self.lstm.backwards(token_at(lines, line_lengths[lines, None] - 1 - steps))[0]

        last = [last_states(ahead, line_lengths), last_states(behind, line_lengths + statement_lengths[windows])]
        return self.projection(torch.cat(last, dim=-1))  # Equation 12
