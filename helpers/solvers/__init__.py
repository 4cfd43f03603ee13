"""Each solver minimizes J(θ) = mean loss + (λ / 2m) · P(θ₁ … θₙ).

Read them in this order: descent, ridge, leave_one_out, polynomial, stepwise, lasso, active_set, logistic, newton.
They share fit and centred. The arithmetic that keeps them exact is safe to skip: linalg, svd, squares, polish, precise.
"""
