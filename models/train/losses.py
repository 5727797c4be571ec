"""What the networks are trained to lessen. A reader's frames are by example, frame and class."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from networks import answer

# The teacher's share in a pupil's loss, and the temperature at which their frames are compared.
TAUGHT, SOFTER = 0.7, 2.0


def misreading(frames: Tensor, lengths: Tensor, labels: Tensor, knee: Tensor) -> Tensor:
    """Labels are filled up with blanks. An example's loss grows only slowly past its `knee`."""
    sizes, knee = (lengths, labels.count_nonzero(1)), knee.to(frames.device)
    losses = functional.ctc_loss(frames.transpose(0, 1), labels.to(frames.device), *sizes, 0, "none", True)
    return ((losses / knee).log1p() * knee).mean()


def with_teaching(loss: Tensor, frames: Tensor, taught: Tensor) -> Tensor:
    own, other = ((scores / SOFTER).log_softmax(2) for scores in (frames, taught))
    return loss.lerp(functional.kl_div(own, other, reduction="batchmean", log_target=True) * SOFTER, TAUGHT)


def of_maps(network: nn.Module, batch: list[Tensor], measures: slice, importance: Tensor) -> Tensor:
    """The loss of each map. A batch has the pictures, their maps, and the weights of those maps' pixels.

    The maps before and after `measures` are probabilities.
    """
    found = answer(network, batch[0]).contiguous()
    maps, weights, importance = (part.to(found.device).float() for part in (*batch[1:], importance))
    odds = functional.binary_cross_entropy_with_logits(found, maps, reduction="none")
    lengths = functional.smooth_l1_loss(found[:, measures], maps[:, measures], reduction="none", beta=0.1)
    losses = torch.cat([odds[:, : measures.start], lengths, odds[:, measures.stop :]], dim=1)
    return (losses * weights).mean(dim=(0, 2, 3)) * importance
