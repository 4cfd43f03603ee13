"""The two problems that polynomials are fitted to: a noisy curve, and two classes in the plane."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from helpers import Fit, LogisticFit, elastic_net, fit_polynomial, lasso, logistic, polynomial_features, ridge
from helpers.datasets import Function, Sample, disc, disc_sample, sine, sine_sample, sine_split

YOURS = "your solver"
SOLVERS: dict[str, Callable] = {"ridge": ridge, "lasso": lasso, "elastic net": elastic_net}
SOLVERS |= {"L2": logistic, "L1": partial(logistic, penalty="l1")}
NO_BOUNDARY = {  # how `logistic` begins its two refusals, and what they mean behind sliders
    "The classes are separable": "This degree separates the classes. With no penalty there is no finite fit.",
    "y must hold exactly two classes": "The training points are all of one class, so there is no boundary.",
}
CURVES: dict[str, Function] = {
    "sine": sine,
    "line": lambda x: 2 * x - 1,
    "step": lambda x: np.where(x < 0.5, -0.7, 0.7),
    "peak": lambda x: 2 / (1 + 100 * (x - 0.5) ** 2) - 1,
}
BOUNDARIES: dict[str, Function] = {
    "disc": disc,
    "line": lambda x: (x[:, 0] + x[:, 1]) / 2,
    "cross": lambda x: 2 * x[:, 0] * x[:, 1],
    "wave": lambda x: x[:, 1] - np.sin(4 * x[:, 0]) / 2,
}


class Problem(NamedTuple):
    """Data, and how to fit them."""

    model: type[Fit]
    measure: str
    samples: Callable[..., tuple[Sample, Sample, Any]]  # training points, test points and the truth, if it is known
    unpenalized: Callable  # of x, y and the degree
    yours: Any = None  # of x, y, the degree and λ
    rescale: Callable = np.asarray  # is applied to x before its powers are taken
    power: int = 0  # the order of magnitude of y
    error_limits: tuple[float, float] = (0.01, 100)
    classes: Any = ("class 0", "class 1")

    def sweep(self, train: Sample, test: Sample, penalty: str, degree: Any, lams: Any) -> tuple[Any, dict[str, Any]]:
        """With a penalty, a fit for each λ; with none, `degree` is a list and gets a fit for each. And their errors."""
        train, test = (Sample(self.rescale(x), y) for x, y in (train, test))
        if penalty == "none":
            fits = [self.unpenalized(*train, each) for each in degree]
        elif penalty == YOURS:
            fits = [self.yours(*train, degree, lam) for lam in lams]
        else:
            path = on_powers(SOLVERS[penalty], *train, degree, lams)
            fits = [path] * len(lams) if isinstance(path, str) else path
        return fits, {"train": self._errors(fits, train), "test": self._errors(fits, test)}

    def _errors(self, fits: Any, sample: Sample) -> np.ndarray:
        if isinstance(fits, Fit):  # a path
            losses = fits.error(*sample)
        else:
            losses = np.array([np.nan if isinstance(fit, str) else fit.error(*sample) for fit in fits])
        return np.sqrt(losses) if self.measure == "RMSE" else losses


def on_powers(solver: Callable[..., Fit], x: np.ndarray, y: np.ndarray, degree: int, *lam: Any) -> Any:
    """The solver's fit or path on the powers of x, or the sentence that says why there is none."""
    powers = partial(polynomial_features, degree=degree)
    try:
        return solver(powers(x), y, *lam).after(powers)
    except ValueError as error:
        return NO_BOUNDARY.get(str(error).partition(",")[0], str(error))


def _curve_samples(sample: int, truth: str = "sine", m: int | None = None, noise: float = 0.1) -> tuple:
    """Where m can change, a thousand test points give a steadier error than the lessons' ten."""
    train, test = sine_split(m or 10, noise=noise, seed=sample, truth=CURVES[truth])
    return train, sine_sample(1000, noise=noise, seed=sample + 1, truth=CURVES[truth]) if m else test, CURVES[truth]


def _class_samples(sample: int, truth: str = "disc", m: int = 100, noise: float = 0.1) -> tuple:
    points = partial(disc_sample, noise=noise, truth=BOUNDARIES[truth])
    return points(m, seed=sample), points(2000, seed=sample + 1), BOUNDARIES[truth]


CURVE = Problem(Fit, "RMSE", _curve_samples, fit_polynomial)
CLASSES = Problem(LogisticFit, "log loss", _class_samples, partial(on_powers, partial(logistic, lam=0)))
