"""Figures behind sliders. Call any of these for an explorer, which shows itself as a cell's last value."""

from helpers.datasets import SEED
from helpers.explorers.descending import descent, threshold
from helpers.explorers.mechanism import Control, Explorer, decades
from helpers.explorers.polynomial import Polynomials
from helpers.explorers.problems import BOUNDARIES, CLASSES, CURVE, CURVES
from helpers.explorers.theory import bias_variance, double_descent, folds, stopping

UP_TO_9, UP_TO_15 = Control("degree", range(10), 3), Control("degree", range(16), 9)
SIZES = Control("points m", (10, 12, 15, 20, 30, 50, 75, 110, 200), 10)
NOISE = Control("noise σ", (0, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4), 0.1)
SAMPLES = Control("new sample", range(SEED, SEED + 20), SEED)  # not a button, so that you can go back to a sample
PENALTIES = ["ridge", "lasso", "elastic net"]
L2_OR_L1 = Control("penalty", ["L2", "L1"], "L2")
LINKED = {"weights": 3, "errors": 3}
CURVE_DIALS = {"degree": UP_TO_15, "lam": Control("λ", decades(-12, 3), 1e-4)}
BOUNDARY_DIALS = {"degree": Control("degree", range(1, 7), 6), "lam": Control("λ", decades(-6, 2, (1, 3)), 0.1)}

degree = Polynomials(CURVE, {"curve": 5, "bars": 2}, degree=UP_TO_9, sample=SAMPLES)
weights = Polynomials(CURVE, {"curve": 1, "weights": 1}, degree=UP_TO_9, sample=SAMPLES)
train_and_test = Polynomials(CURVE, {"curve": 1, "errors": 1}, degree=UP_TO_15, m=SIZES, noise=NOISE)
ridge = Polynomials(CURVE, {"curve": 4.2} | LINKED, **CURVE_DIALS)
lasso = Polynomials(CURVE, {"curve": 4.2} | LINKED, **CURVE_DIALS, penalty=Control("penalty", PENALTIES, "lasso"))
boundary = Polynomials(CLASSES, {"boundary": 5, "weights": 6}, **BOUNDARY_DIALS, penalty=L2_OR_L1)

EVERY_CURVE = CURVE_DIALS | {
    "m": Control("points m", (5, 8, 10, 12, 16, 20, 30, 50, 100), 10),
    "noise": NOISE,
    "penalty": Control("penalty", ["none", *PENALTIES], "ridge"),
    "truth": Control("truth", list(CURVES), "sine"),
}
EVERY_BOUNDARY = BOUNDARY_DIALS | {
    "m": Control("points m", (30, 40, 60, 80, 100, 150, 200), 100),
    "noise": Control("noise", (0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5), 0.1),
    "penalty": Control("penalty", ["none", "L2", "L1"], "L2"),
    "truth": Control("truth", list(BOUNDARIES), "disc"),
}
playground = Polynomials(CURVE, {"curve": 4.2} | LINKED, **EVERY_CURVE, sample=SAMPLES)
classification_playground = Polynomials(CLASSES, {"boundary": 4.2} | LINKED, **EVERY_BOUNDARY, sample=SAMPLES)
