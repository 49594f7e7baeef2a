"""The six methods that the paper's Table 2 compares with. All are built on one plain residual network."""

import copy
from abc import abstractmethod

import torch
import torch.nn.functional as F
from scipy.special import gammaincinv
from torch import Tensor, nn
from torch.distributions import Normal, kl_divergence
from torch.func import functional_call

from ..settings import AS_TRAINED, Solver
from .classifier import Classifier, Samples
from .layers import Head, Stem, norm_relu

BLOCKS = 6
FIRST_RHO = -5.0  # a weight's deviation starts at softplus of this, 0.007
MOST_LOG_CONCENTRATION = 20.0


class PreActivation(nn.Module):
    def __init__(self, state: int) -> None:
        super().__init__()
        pairs = ((norm_relu(state), nn.Conv2d(state, state, 3, padding=1, bias=False)) for _ in range(2))
        self.branch = nn.Sequential(*(layer for pair in pairs for layer in pair))

    def forward(self, x: Tensor) -> Tensor:
        return x + self.branch(x)


class ResNet(nn.Module):
    def __init__(self, channels: int, classes: int, state: int) -> None:
        super().__init__()
        self.body = nn.Sequential(Stem(channels, state, False), *(PreActivation(state) for _ in range(BLOCKS)))
        self.head = Head(state, classes)

    def forward(self, images: Tensor) -> Tensor:
        return self.head(self.body(images))


class Baseline(Classifier):
    """It has no time and no g. Its strangeness is the paper's score: one minus the largest mean probability."""

    @abstractmethod
    def sample(self, images: Tensor, samples: int, generator: torch.Generator | None) -> Tensor:
        """Logits, (N, samples, classes)."""

    def forward(self, images: Tensor, samples: int, generator: torch.Generator, solver: Solver = AS_TRAINED) -> Samples:
        logits = self.sample(images, samples, generator)
        return Samples(logits[:, :, None], (1 - logits.softmax(-1).mean(1).amax(1)).clamp(min=0))


class Ensemble(Baseline):
    """Networks trained apart (Lakshminarayanan et al., 2017). They take turns to give the samples."""

    def __init__(self, channels: int, classes: int, state: int = 64, members: int = 5) -> None:
        super().__init__()
        self.members = nn.ModuleList(ResNet(channels, classes, state) for _ in range(members))
        self.distinct_samples = members

    def sample(self, images: Tensor, samples: int, generator: torch.Generator | None) -> Tensor:
        logits = torch.stack([member(images) for member in list(self.members)[:samples]], 1)
        return logits[:, torch.arange(samples, device=logits.device) % len(self.members)]


class Threshold(Ensemble):
    """One network, judged by its softmax (Hendrycks and Gimpel, 2017)."""

    def __init__(self, channels: int, classes: int, state: int = 64) -> None:
        super().__init__(channels, classes, state, members=1)


class Langevin(Ensemble):
    """p-SGLD (Li et al., 2016): the members are states of one Markov chain, of which the last is still moving."""

    def __init__(self, channels: int, classes: int, state: int = 64, members: int = 10) -> None:
        super().__init__(channels, classes, state, members)
        self.members[:-1].requires_grad_(False)

    def keep_samples(self, step: int, steps: int, burn_in: float) -> None:
        """Copy the chain into the members whose turn it is. Their turns are spread evenly over the steps left."""
        first = burn_in * steps
        for number, member in enumerate(list(self.members)[:-1], 1):
            if step == max(1, round(first + (steps - first) * number / len(self.members))):
                member.load_state_dict(self.members[-1].state_dict())


class MCDropout(Baseline):
    """Dropout before the last layer, left on afterwards (Gal and Ghahramani, 2016)."""

    def __init__(
        self, channels: int, classes: int, state: int = 64, dropout: float = 0.1, in_testing: bool = True
    ) -> None:
        super().__init__()
        self.network, self.dropout, self.in_testing = ResNet(channels, classes, state), dropout, in_testing

    def sample(self, images: Tensor, samples: int, generator: torch.Generator | None) -> Tensor:
        head = self.network.head
        features = head.features(self.network.body(images))[:, None]
        # Not F.dropout, which draws from the global random state.
        draws = torch.rand(len(images), samples, features.shape[2], generator=generator, device=images.device)
        dropout = self.dropout if self.training or self.in_testing else 0
        return head.linear(features * (draws >= dropout) / (1 - dropout)).float()


class PriorNetwork(Baseline):
    """The outputs are a Dirichlet's log concentrations (Malinin and Gales, 2018), and the samples its draws."""

    def __init__(self, channels: int, classes: int, state: int = 64) -> None:
        super().__init__()
        self.network = ResNet(channels, classes, state)

    def concentrations(self, images: Tensor) -> Tensor:
        return self.network(images).clamp(-MOST_LOG_CONCENTRATION, MOST_LOG_CONCENTRATION).exp()

    def sample(self, images: Tensor, samples: int, generator: torch.Generator | None) -> Tensor:
        """Normalised gamma draws, by their inverse CDF: PyTorch's own Dirichlet takes no generator."""
        alpha = self.concentrations(images).detach()[:, None]
        shape = (len(images), samples, alpha.shape[2], 2)
        first, second = torch.rand(shape, generator=generator, device=images.device).clamp(min=1e-12).unbind(-1)
        # Gamma(a) is Gamma(a + 1) times U^(1 / a), whose logarithm cannot underflow when a is tiny.
        gammas = torch.from_numpy(gammaincinv(alpha.cpu().double().numpy() + 1, first.cpu().double().numpy()))
        return gammas.log().to(alpha) + second.log() / alpha


class BayesByBackprop(Baseline):
    """Each kernel and matrix has a Gaussian for every weight (Blundell et al., 2015), under a Gaussian prior."""

    def __init__(self, channels: int, classes: int, state: int = 64) -> None:
        super().__init__()
        self.means = ResNet(channels, classes, state)
        self.names = [name for name, weights in self.means.named_parameters() if weights.ndim > 1]
        self.rhos = nn.ParameterList(torch.full_like(self.means.get_parameter(name), FIRST_RHO) for name in self.names)

    def posterior(self) -> dict[str, Normal]:
        return {
            name: Normal(self.means.get_parameter(name), F.softplus(rho), validate_args=False)
            for name, rho in zip(self.names, self.rhos, strict=True)
        }

    def divergence(self, prior_deviation: float) -> Tensor:
        """KL(posterior || prior), in nats."""
        zero = self.rhos[0].new_zeros(())
        prior = Normal(zero, zero + prior_deviation, validate_args=False)
        return torch.stack([kl_divergence(part, prior).sum() for part in self.posterior().values()]).sum()

    def sample(self, images: Tensor, samples: int, generator: torch.Generator | None) -> Tensor:
        # functional_call swaps a module's weights for a moment, which another thread must not see.
        network, posterior = self.means if self.training else copy.deepcopy(self.means), self.posterior()

        def drawn(part: Normal) -> Tensor:
            return part.loc + part.scale * torch.randn(part.loc.shape, generator=generator, device=images.device)

        weights = ({name: drawn(part) for name, part in posterior.items()} for _ in range(samples))
        return torch.stack([functional_call(network, each, images) for each in weights], 1)
