"""A small residual SDE on a frozen, pretrained encoder. It learns new classes from a few photographs."""

from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from .encoders import EncoderName, load_encoder
from .sde import SDEClassifier, geometric_sigma


class VectorDrift(nn.Module):
    """The branch of a residual block; time enters as a learned bias."""

    def __init__(self, state: int) -> None:
        super().__init__()
        self.up, self.down = nn.Linear(state, 2 * state), nn.Linear(2 * state, state)
        self.time = nn.Parameter(torch.zeros(2 * state))

    def forward(self, t: float, x: Tensor) -> Tensor:
        return self.down(F.relu(self.up(_normalised(x.flatten(1))) + t * self.time)).view_as(x)


class CentreDistance(nn.Module):
    """The logit of g, from how far a picture lies from its nearest class centre, and how weak its best class is.

    The centres are means over several pictures, so none gives a single picture away.
    """

    origin: Tensor  # (features,) directions are taken from here
    centres: Tensor  # (centres, features), each of length 1
    slopes: Tensor  # (2,) for the two signs of strangeness
    offset: Tensor

    def __init__(self, features: int, centres: int) -> None:
        super().__init__()
        for name, shape in {
            "origin": (features,),
            "centres": (centres, features),
            "slopes": (2,),
            "offset": (),
        }.items():
            self.register_buffer(name, torch.zeros(shape))

    def signs(self, features: Tensor, logits: Tensor) -> Tensor:
        """(N, 2), each higher for a stranger."""
        distance = 1 - (F.normalize(features - self.origin) @ self.centres.T).amax(1)
        return torch.stack([distance, -logits.amax(1)], 1)

    def forward(self, features: Tensor, logits: Tensor) -> Tensor:
        return self.signs(features, logits) @ self.slopes + self.offset


class PretrainedResSDENet(SDEClassifier):
    """The state is a vector, shaped (state, 1, 1) for the solver."""

    diffusion: CentreDistance

    def __init__(
        self,
        channels: int,
        classes: int,
        encoder: str,
        revision: str,
        side: int,
        features: int,
        centres: int,
        state: int = 64,
        sigmas: Sequence[float] = (0.3, 10),
        steps: int = 6,
    ) -> None:
        super().__init__()
        self.encoder_name, self.sigmas, self.steps = EncoderName(encoder, revision, side), sigmas, steps
        self.lift, self.drift = nn.Linear(features, state), VectorDrift(state)
        self.diffusion = CentreDistance(features, centres)
        # With no norm before the head, much noise makes each trajectory sure of something else.
        self.head = nn.Sequential(nn.Flatten(), nn.Linear(state, classes))

    def encode(self, images: Tensor) -> tuple[Tensor, Tensor]:
        features = load_encoder(self.encoder_name, images.device)(images)
        start = self.start(features)
        return start, self.diffusion(features, self.head(start))

    def start(self, features: Tensor) -> Tensor:
        return _normalised(self.lift(features * features.shape[1] ** 0.5))[..., None, None]

    def sigma(self, level: Tensor) -> Tensor:
        return geometric_sigma(self.sigmas, level)


def _normalised(x: Tensor) -> Tensor:
    return F.layer_norm(x, x.shape[1:])
