"""What the readers of cells and of lines are trained to lessen. Frames are by example, frame and class."""

from torch import Tensor
from torch.nn import functional

# The teacher's share in a pupil's loss, and the temperature at which their frames are compared.
TAUGHT, SOFTER = 0.7, 2.0


def misreading(frames: Tensor, lengths: Tensor, labels: Tensor, knee: Tensor) -> Tensor:
    """Labels are filled up with blanks. An example's loss grows only slowly past its `knee`."""
    sizes, knee = (lengths, labels.count_nonzero(1)), knee.to(frames.device)
    losses = functional.ctc_loss(frames.transpose(0, 1), labels.to(frames.device), *sizes, 0, "none", True)
    return ((losses / knee).log1p() * knee).mean()


def with_teaching(loss: Tensor, frames: Tensor, taught: Tensor, examples: int) -> Tensor:
    own, other = ((scores / SOFTER).log_softmax(2) for scores in (frames, taught))
    return loss.lerp(functional.kl_div(own, other, reduction="sum", log_target=True) * SOFTER / examples, TAUGHT)
