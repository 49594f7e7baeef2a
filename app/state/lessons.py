"""The guided steps. The tests hold each to what its text says."""

from dataclasses import dataclass

from .view_state import LESSON_NUMBERS, TAUGHT, ViewState


@dataclass(frozen=True)
class Lesson:
    title: str
    question: str
    answer: str
    view: ViewState


_IN_ORDER = (
    Lesson(
        "Vanishing pixels",
        "Four pixels in five are gone. Why can the model still read the digit?",
        "Neighbouring pixels say nearly the same thing, so the ConvCNP rebuilds the 2 from the few that are left. "
        "It doubts only along the stroke, and every trajectory agrees.",
        ViewState("mnist", "1", missing=80),
    ),
    Lesson(
        "Why repair",
        "Half the pixels are gone, and repair is off. You can still read it: why does the model give up?",
        "It was taught to distrust pixel noise, and holes look like noise, "
        "so it gives up on them sooner than the paper’s model does. Switch Repair on, and it reads the 2 again.",
        ViewState("mnist", "1", missing=50, repair=False),
    ),
    Lesson(
        "An ambiguous digit",
        "From the damaged picture alone, is it a 4 or a 9? Would more training settle it?",
        "Hardly: the top of the loop is missing. The trajectories agree that either is possible, and make a bump in "
        "the middle. This is aleatoric uncertainty, and it takes more pixels to remove it.",
        ViewState("mnist", "9", missing=88),
    ),
    Lesson(
        "A stranger",
        "No pixel is missing, but this is a shoe. What should a model of digits say?",
        "That it does not know. Each trajectory is sure of some digit, but they disagree: epistemic uncertainty. "
        "Under Compare, the plain network is sure of one digit.",
        ViewState("mnist", "21", missing=0),
    ),
    Lesson(
        "Noise",
        "Every pixel is there, but none is exact. Is a noisy 7 a stranger?",
        "Not after repair: the ConvCNP knows the noise level and smooths the grain away. "
        "Without repair, the same picture is unfamiliar.",
        ViewState("mnist", "0", missing=0, noise=0.3),
    ),
    Lesson(
        "Sure and wrong",
        "This model knows ten kinds of thing, and rockets are not among them. Does it notice?",
        "No: it is sure of a ship, and its strangeness stays low. A stranger that resembles the training pictures "
        "gets through, so confidence is no guarantee.",
        ViewState("cifar10", "23", missing=0),
    ),
    Lesson(
        "A turned digit",
        "This 9 is upside down, and nothing is missing. Will the model notice that something is wrong?",
        "No: it is sure of a 6, because that is what the picture now shows. Half way there, it is unfamiliar. "
        "A model can notice a shift only if the outcome looks unlike its training pictures.",
        ViewState("mnist", "9", missing=0, rotation=180, tab="sweep", over="rotation"),
    ),
    Lesson(
        "Far from the data",
        "This is a plain network: no noise, and no outliers. The probe is far from every point. Is it unsure?",
        "No, it is sure. Switch on the noise and near outliers, and the trajectories split: distance is epistemic. "
        "Then drag the probe into the overlap, where they agree to hesitate: that is aleatoric.",
        ViewState("mnist", "1", tab="how", sde=False, outliers="none", probe_x=2, probe_y=2),
    ),
    Lesson(
        "Your own classes",
        "Press “Teach it…”, and teach it two things on your desk. What will it say of a third thing?",
        "Probably “unfamiliar”, because the picture lies far from both classes. If it is sure instead, look at "
        "what your pictures have in common: it may have learned the desk.",
        ViewState(TAUGHT, "0", missing=0),
    ),
)
LESSONS = dict(zip(LESSON_NUMBERS, _IN_ORDER, strict=True))
