"""Each baseline's own mathematics."""

import math
from types import SimpleNamespace

import numpy as np
import pytest
import scipy.stats
import torch
import torch.nn.functional as F

from ressdenet.networks.baselines import BayesByBackprop, Ensemble, Langevin, MCDropout, PriorNetwork, Threshold
from ressdenet.training.methods import TARGET_CONCENTRATION, dirichlet_divergences, ensemble_losses
from ressdenet.training.optimisers import PreconditionedLangevin


@pytest.fixture
def images():
    torch.manual_seed(0)
    return torch.rand(2, 1, 16, 16)


def seeded():
    return torch.Generator().manual_seed(0)


def test_the_threshold_method_is_one_softmax_and_scores_by_its_largest_probability(images):
    network = Threshold(1, 3, 16)
    samples, softmax = network(images, 4, seeded()), network.members[0](images).softmax(1)
    torch.testing.assert_close(samples.probabilities(1.0), softmax[:, None].expand(-1, 4, -1))
    torch.testing.assert_close(samples.strangeness, 1 - softmax.amax(1))


def test_an_ensemble_averages_its_members_probabilities(images):
    network = Ensemble(1, 3, 16, members=5)
    mean = torch.stack([member(images).softmax(1) for member in network.members]).mean(0)
    torch.testing.assert_close(network(images, 10, seeded()).probabilities(1.0).mean(1), mean)


def test_each_member_learns_from_its_own_batch_as_if_alone(images):
    network, labels = Ensemble(1, 3, 16, members=2), torch.tensor([0, 2])
    batches = iter([(images, labels), (1 - images, labels)])
    ensemble_losses(network, SimpleNamespace(draw=lambda: next(batches))).sum().backward()
    second = network.members[1]
    (alone,) = torch.autograd.grad(F.cross_entropy(second(1 - images), labels), second.head.linear.weight)
    torch.testing.assert_close(second.head.linear.weight.grad, alone)


def test_dropout_stays_on_with_bernoullis_mean_and_variance(images):
    network = MCDropout(1, 3, 16, dropout=0.1).eval()
    head = network.network.head
    logits, features = network.sample(images, 20_000, seeded()), head.features(network.network.body(images))
    torch.testing.assert_close(logits.mean(1), network.network(images), atol=0.005, rtol=0)
    torch.testing.assert_close(logits.var(1), features**2 @ head.linear.weight.T**2 * 0.1 / 0.9, atol=0, rtol=0.06)


@pytest.mark.parametrize("alpha", [[1.0, 1.0, 1.0], [101.0, 1.0, 2.0], [0.001, 0.002, 0.001]])
def test_a_prior_networks_samples_have_the_dirichlets_moments(images, alpha):
    network = PriorNetwork(1, 3, 16)
    network.concentrations = lambda _: torch.tensor([alpha])
    sampled, exact = network(images[:1], 20_000, seeded()).probabilities(1.0)[0], scipy.stats.dirichlet(alpha)
    np.testing.assert_allclose(sampled.mean(0), exact.mean(), atol=0.012)
    np.testing.assert_allclose(sampled.var(0), exact.var(), rtol=0.06)


def test_a_prior_networks_loss_is_the_divergence_from_its_targets():
    def closed_form(target, alpha):
        target, alpha = torch.tensor(target), torch.tensor(alpha)
        normalisers = [each.sum().lgamma() - each.lgamma().sum() for each in (target, alpha)]
        return normalisers[0] - normalisers[1] + ((target - alpha) * (target.digamma() - target.sum().digamma())).sum()

    real, outlier, sharp = [2.0, 9.0, 0.5], [3.0, 1.0, 4.0], [1.0, 1.0 + TARGET_CONCENTRATION, 1.0]
    expected = torch.stack([closed_form(sharp, real), closed_form([1.0] * 3, outlier)])
    torch.testing.assert_close(dirichlet_divergences(torch.tensor([real, outlier]), torch.tensor([1])), expected)
    assert dirichlet_divergences(torch.tensor([sharp, [1.0] * 3]), torch.tensor([1])).tolist() == [0, 0]


def test_bayes_by_backprops_divergence_has_the_closed_form(images):
    network, prior = BayesByBackprop(1, 3, 16), 0.3
    for rho in network.rhos:
        torch.nn.init.uniform_(rho, -5, 0)
    means = torch.cat([weights.flatten() for weights in network.means.parameters() if weights.ndim > 1])
    deviations = torch.cat([rho.exp().log1p().flatten() for rho in network.rhos])
    expected = ((prior / deviations).log() + (deviations**2 + means**2) / (2 * prior**2) - 0.5).sum()
    torch.testing.assert_close(network.divergence(prior), expected, rtol=1e-4, atol=0)


def test_bayes_by_backprop_draws_weights_with_their_deviation_and_learns_it(images):
    network = BayesByBackprop(1, 3, 16)
    for rho in network.rhos:
        torch.nn.init.constant_(rho, -30)
    torch.nn.init.constant_(last := network.rhos[-1], math.log(math.expm1(0.5)))
    logits, features = network.sample(images, 300, seeded()), network.means.head.features(network.means.body(images))
    torch.testing.assert_close(logits.std(1).mean(1), 0.5 * features.norm(dim=1), rtol=0.08, atol=0)
    logits.square().mean().backward()
    assert last.grad.mean() > 0


def test_the_langevin_sampler_finds_a_known_gaussian_posterior():
    """Many chains at once, each for the mean of data whose deviation is 1 or 10."""
    torch.manual_seed(0)
    count, prior, scales = 100, 0.5, torch.tensor([[1.0], [10.0]])
    chains = torch.zeros(2, 4000, requires_grad=True)
    sampler = PreconditionedLangevin([{"params": [chains], "lr": 0.005}], count, prior, memory=0.999)
    for step in range(3000):
        chains.grad = (chains.detach() - 2) / scales**2
        sampler.param_groups[0]["lr"] = 0.005 if step < 2000 else 0.002
        sampler.step()
    precision = (count / scales**2 + 1 / prior**2)[:, 0]
    torch.testing.assert_close(chains.mean(1), 2 * count / scales[:, 0] ** 2 / precision, atol=0.03, rtol=0)
    torch.testing.assert_close(chains.std(1), precision.rsqrt(), atol=0, rtol=0.08)


@pytest.mark.parametrize(("steps", "kept"), [(100, [70, 80, 90, 100]), (1, [1, 1, 1, 1])])
def test_the_chains_samples_are_spread_evenly_after_the_burn_in(steps, kept):
    network = Langevin(1, 3, 16, members=4)
    for step in range(1, steps + 1):
        torch.nn.init.constant_(network.members[-1].head.linear.bias, step)
        network.keep_samples(step, steps, burn_in=0.6)
    assert [member.head.linear.bias[0] for member in network.members] == kept
