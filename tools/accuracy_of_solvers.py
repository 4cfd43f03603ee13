"""Judge the solvers on hard designs against mpmath, and update docs/solvers.md.

python -m tools.accuracy_of_solvers [--seeds N]
"""

import argparse
import warnings
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from helpers import ridge_leave_one_out
from tools.exact import LAMS, Design, Judge, designs
from tools.solver_page import SOLVERS, table, write_section

CHECKS = [*SOLVERS, "lasso support", "leave-one-out"]


def trials(design: Design, turn: int) -> Iterator[tuple[str, float, str]]:
    """(check, λ, fault) for each trial; the fault is "" on a pass. Single fits and paths take turns."""
    X = design.X
    linear, logistic = Judge(X, design.y), Judge(X, design.labels, logistic=True)
    for name, solver in SOLVERS.items():
        judge, y = (logistic, design.labels) if solver.logistic else (linear, design.y)
        for i in range(turn % 3, len(LAMS), 3) if solver.logistic else range(len(LAMS)):  # that judge is slow
            try:
                fit = solver.fit(X, y, LAMS)[i] if (i + turn) % 2 else solver.fit(X, y, LAMS[i])
                verdict = judge.verdict(fit.theta, LAMS[i], solver.l1_share)
            except (ValueError, ArithmeticError) as error:
                yield name, LAMS[i], "refused" if isinstance(error, ValueError) else "the judge did not converge"
                continue
            fault = f"gap {verdict.gap:.0e}, rounded {verdict.floor:.0e}"
            yield name, LAMS[i], "" if verdict.meets(solver.target) else fault
            if name == "lasso" and not design.family.startswith("duplicate"):  # there, the support is not unique
                yield "lasso support", LAMS[i], "" if verdict.same_support else "differs"
    if max(X.shape) <= 16:
        for lam, mse in zip(LAMS[::2], ridge_leave_one_out(X, design.y, LAMS[::2]), strict=True):
            miss = abs(mse / linear.leave_one_out(lam) - 1)
            yield "leave-one-out", lam, "" if miss <= 1e-6 else f"off by {miss:.0e}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=6)
    passes: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    misses = []
    warnings.filterwarnings("ignore", "The best weights")  # such fits are judged like any other
    for seed in range(100, 100 + parser.parse_args().seeds):
        for turn, design in enumerate(designs(seed), start=seed):
            for check, lam, fault in trials(design, turn):
                passes[design.family][check].append(not fault)
                if fault:
                    misses.append([design.family, "{} × {}".format(*design.X.shape), check, f"{lam:g}", fault])
                    print(*misses[-1], sep=" | ", flush=True)
    rows = [
        [family, *(f"{np.sum(results[c])} / {len(results[c])}" if results[c] else "" for c in CHECKS)]
        for family, results in passes.items()
    ]
    parts = [table(["Passes", *CHECKS], rows), "Every miss:", table(["Design", "Size", "Check", "λ", "Fault"], misses)]
    write_section("accuracy", "\n\n".join(parts if misses else parts[:1]))


if __name__ == "__main__":
    main()
