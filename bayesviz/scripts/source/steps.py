# The part of a point that the results depend on.
def relevant(theta):
    return theta


# The parameter to report, from that part.
def parameter(theta):
    return theta


# The relevant part of a point, when the parameter numbered `held` takes these values.
def given(h, held, values):
    return values


# A conjugate prior is updated by arithmetic on its hyperparameters.
def conjugate(h, proper=True):
    after = update(h, data)
    evidence = log_evidence(h, data) if proper else None
    cdf = marginal(after, j).cdf
    return dict(log_evidence=evidence, cdf=cdf, predict=predictive(after), details=after)


# A posterior made of equally likely points: average over them.
def average(theta, evidence):
    values = parameter(theta)
    predict = sampling(theta)
    return dict(
        log_evidence=evidence,
        cdf=lambda x: np.mean(values <= x),
        predict=lambda x: np.mean(predict(x)),
        details=dict(),
    )


# No data can move a single point. Its evidence is its likelihood.
def point(theta):
    return average(relevant(theta), log_likelihood(theta, data))


# Each part is updated alone, and its weight is multiplied by its evidence.
def mixture(parts, log_weights):
    logs = log_weights + np.array([part["log_evidence"] for part in parts])
    scaled = np.exp(logs - np.max(logs))
    weights = scaled / np.sum(scaled)
    return dict(
        log_evidence=np.max(logs) + np.log(np.sum(scaled)),
        cdf=lambda x: np.sum(weights * np.array([part["cdf"](x) for part in parts])),
        predict=lambda x: np.sum(weights * np.array([part["predict"](x) for part in parts])),
        details=dict(weights=weights),
    )


# Evenly spaced probabilities, for numerical integration.
levels = (np.arange(20000) + 0.5) / 20000


# More such probabilities. Each prime orders them in its own way, as if independently.
def scattered(prime):
    return (np.arange(20000) * np.sqrt(prime) + 0.5) % 1


# A curve's log area, and values spread as it is. Each pass zooms in on where it is high.
def integrate_curve(log_height, low, high):
    for zoom in range(4):
        edges = low + (high - low) * special.expit(np.linspace(-25, 25, 40001))
        middles = midpoints(edges)
        logs = log_height(middles)
        areas = np.exp(logs - np.max(logs)) * np.diff(edges)
        kept = select(middles, logs >= np.max(logs) - 60)
        margin = (high - low) / 1000
        low = np.maximum(low, np.min(kept) - margin)
        high = np.minimum(high, np.max(kept) + margin)
    values = np.interp(levels, np.append(0, np.cumsum(areas)) / np.sum(areas), edges)
    return dict(values=values, log_mass=np.max(logs) + np.log(np.sum(areas)))


# A prior of any shape is multiplied by the likelihood and integrated numerically.
def free_form(log_shape, low, high):
    before = integrate_curve(log_shape, low, high)
    after = integrate_curve(lambda x: log_shape(x) + log_likelihood(x, data), low, high)
    return average(after["values"], after["log_mass"] - before["log_mass"])


# A law's log mass in a range, and values spread over it. Equal ends give the log density.
def restrict(law, low, high):
    if low == high:
        return dict(values=low + 0 * levels, log_mass=law.logpdf(low))
    # Measure from the nearer tail, which keeps more digits.
    upper = law.cdf(low) > 0.5
    start = law.sf(high) if upper else law.cdf(low)
    mass = (law.sf(low) if upper else law.cdf(high)) - start
    if mass < 1e-100:
        # So far out, only the log density is reliable.
        reach = 10 * np.abs((low if upper else high) - law.ppf(0.5))
        if upper:
            return integrate_curve(law.logpdf, low, np.minimum(high, low + reach))
        return integrate_curve(law.logpdf, np.maximum(low, high - reach), high)
    values = law.isf(start + mass * levels) if upper else law.ppf(start + mass * levels)
    # A rate or a variance must not round to zero.
    return dict(values=values + 1e-300, log_mass=np.log(mass))


# Update the whole conjugate prior, then keep one parameter in its range.
def truncated(h, held, low, high, proper=True):
    after = update(h, data)
    kept = restrict(marginal(after, held), low, high)
    evidence = None
    if proper:
        before = restrict(marginal(h, held), low, high)
        evidence = log_evidence(h, data) + kept["log_mass"] - before["log_mass"]
    return average(given(after, held, kept["values"]), evidence)


# The smallest value at which a cdf reaches p, by halving a range that holds it.
def invert(cdf, p, whole):
    # With counts, rounding must not break an exact tie.
    p = p - 1e-11 if whole else p
    low = -1.0
    high = 1.0
    while cdf(low) >= p:
        low = 2 * low
        if low < -1e300:
            return -np.inf
    while cdf(high) < p:
        high = 2 * high
        if high > 1e300:
            return np.inf
    while high - low > np.maximum(1 if whole else 1e-300, 1e-15 * np.abs(high)):
        middle = np.floor((low + high) / 2) if whole else (low + high) / 2
        if cdf(middle) >= p:
            high = middle
        else:
            low = middle
    return high


def report(title, result):
    print(title)
    show_each(result["details"])
    probabilities = np.array([0.025, 0.5, 0.975])
    posterior = np.array([invert(result["cdf"], p, False) for p in probabilities])
    show("posterior 2.5%, 50%, 97.5%", posterior)
    predicted = np.array([invert(result["predict"], p, counts) for p in probabilities])
    show("predictive 2.5%, 50%, 97.5%", predicted)
    if result["log_evidence"] is None:
        print("  An improper prior has no evidence.")
    else:
        show("log evidence", result["log_evidence"])


# The cdf of the successes in a number of trials whose chance is Beta(a, b).
def beta_binomial_cdf(x, trials, a, b):
    y = np.arange(np.minimum(x, trials) + 1)
    logs = special.betaln(a + y, b + (trials - y)) - special.betaln(a, b)
    return np.sum(np.exp(log_choose(trials, y) + logs))


def log_choose(n, y):
    return -np.log1p(n) - special.betaln(y + 1, n - y + 1)


# The log of the area under a gamma or inverse gamma kernel.
def log_gamma_area(shape, rate):
    return special.gammaln(shape) - shape * np.log(rate)
