"""EM exactly as the textbook states it, one row at a time. The tests' reference and the benchmark's baseline."""

import numpy as np
from scipy.linalg import cho_factor, cho_solve


def plain_em(values, tolerance):
    mean, std = np.nanmean(values, axis=0), np.nanstd(values, axis=0)
    z = (values - mean) / std
    sigma, change = np.eye(z.shape[1]), np.inf
    while change > tolerance:
        filled, total = z.copy(), np.zeros_like(sigma)
        for row in filled:
            m = np.isnan(row)
            o = ~m
            weights = cho_solve(cho_factor(sigma[np.ix_(o, o)]), sigma[np.ix_(o, m)]).T
            row[m] = weights @ row[o]
            total[np.ix_(m, m)] += sigma[np.ix_(m, m)] - weights @ sigma[np.ix_(o, m)]
        updated = (filled.T @ filled + total) / len(z)
        sigma, change = updated, abs(updated - sigma).max()
    return mean + filled * std
