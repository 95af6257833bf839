def beta_law(alpha, beta):
    return stats.beta(alpha, beta)


def gamma_law(shape, rate):
    return stats.gamma(shape, scale=1 / rate)


def inverse_gamma_law(shape, scale):
    return stats.invgamma(shape, scale=scale)


def normal_law(mean, sd):
    return stats.norm(mean, sd)


def t_law(df, centre, scale):
    return stats.t(df, centre, scale)


def binomial_law(trials, p):
    return stats.binom(trials, p)


def poisson_law(mean):
    return stats.poisson(mean)


def negative_binomial_law(successes, p):
    return stats.nbinom(successes, p)


def midpoints(edges):
    return (edges[1:] + edges[:-1]) / 2


def select(values, chosen):
    return values[chosen]


def column_means(rows):
    return rows.mean(axis=0)


def scatter_about(rows, centre):
    return (rows - centre).T @ (rows - centre)


def log_det(matrix):
    return np.linalg.slogdet(matrix)[1]


def trace_of_ratio(top, bottom):
    return np.trace(np.linalg.solve(bottom, top))


# A point lists d means, then d variances, then the correlations above the diagonal.
def means_of(theta, d):
    return theta[:d]


def covariance_of(theta, d):
    pairs = np.zeros((d, d))
    pairs[np.triu_indices(d, 1)] = theta[2 * d :]
    sd = np.sqrt(theta[d : 2 * d])
    return (np.eye(d) + pairs + pairs.T) * np.outer(sd, sd)


def show(label, values):
    print(f"  {label}:", *(f"{x:.{digits}g}" for x in np.ravel(values)))


def show_each(details):
    for name, values in details.items():
        show(f"posterior {name}", values)
