"""The arithmetic under the solvers. A problem takes the first of three ways that keeps enough digits.

XᵀX is quickest. Orthogonal factors (svd, squares) lose half as many digits. Decimals (polish, precise) lose none.
"""
