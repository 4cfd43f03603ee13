"""Each solver minimizes J(θ) = mean loss + (λ / 2m) · P(θ₁ … θₙ), and returns a `Fit`.

Read them in this order: descent, ridge, leave_one_out, polynomial, stepwise, lasso, active_set, logistic.
The folder numerics keeps them exact and quick. It holds no statistics, and is safe to skip.
"""
