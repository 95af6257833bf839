# A law, from R's density, distribution and quantile functions.
as_law <- function(mean, density, distribution, quantile, ...) {
  list(
    mean = mean,
    logpdf = function(x) density(x, ..., log = TRUE),
    cdf = function(x) distribution(x, ...),
    sf = function(x) distribution(x, ..., lower.tail = FALSE),
    ppf = function(u) quantile(u, ...),
    isf = function(u) quantile(u, ..., lower.tail = FALSE)
  )
}


beta_law <- function(alpha, beta) as_law(alpha / (alpha + beta), dbeta, pbeta, qbeta, alpha, beta)


gamma_law <- function(shape, rate) as_law(shape / rate, dgamma, pgamma, qgamma, shape, rate)


inverse_gamma_law <- function(shape, scale) {
  inverse <- gamma_law(shape, scale)
  list(
    mean = if (shape > 1) scale / (shape - 1) else Inf,
    logpdf = function(x) inverse$logpdf(1 / x) - 2 * log(x),
    cdf = function(x) inverse$sf(1 / pmax(x, 0)),
    sf = function(x) inverse$cdf(1 / pmax(x, 0)),
    ppf = function(u) 1 / inverse$isf(u),
    isf = function(u) 1 / inverse$ppf(u)
  )
}


normal_law <- function(mean, sd) as_law(mean, dnorm, pnorm, qnorm, mean, sd)


t_law <- function(df, centre, scale) {
  as_law(
    if (df > 1) centre else NaN,
    function(x, ...) dt((x - centre) / scale, df, ...) - log(scale),
    function(x, ...) pt((x - centre) / scale, df, ...),
    function(u, ...) centre + scale * qt(u, df, ...)
  )
}


binomial_cdf <- function(trials, p) function(x) pbinom(x, trials, p)


poisson_cdf <- function(mean) function(x) ppois(x, mean)


negative_binomial_cdf <- function(successes, p) function(x) pnbinom(x, successes, p)


# x log(y), and 0 where x is 0.
xlogy <- function(x, y) x * log(y + (x == 0))


# 0, 1, ..., n - 1.
arange <- function(n) seq_len(max(n, 0)) - 1


linspace <- function(low, high, n) seq(low, high, length.out = n)


interp <- function(at, x, y) approx(x, y, at, rule = 2, ties = "ordered")$y


midpoints <- function(edges) (edges[-1] + edges[-length(edges)]) / 2


select <- function(values, chosen) values[chosen]


count_up_to <- function(x, ordered) findInterval(x, ordered)


column_means <- function(rows) colMeans(rows)


scatter_about <- function(rows, centre) crossprod(sweep(rows, 2, centre))


log_det <- function(matrix) as.numeric(determinant(matrix)$modulus)


trace_of_ratio <- function(top, bottom) sum(diag(solve(bottom, top, tol = 0)))


# A point lists d means, then d variances, then the correlations above the diagonal.
means_of <- function(theta, d) theta[1:d]


covariance_of <- function(theta, d) {
  pairs <- matrix(0, d, d)
  pairs[lower.tri(pairs)] <- theta[-(1:(2 * d))]
  sd <- sqrt(theta[d + 1:d])
  (diag(d) + pairs + t(pairs)) * outer(sd, sd)
}


say <- function(text) writeLines(text)


percentages <- function(before, probabilities) {
  paste0(before, paste(sprintf("%.10g%%", 100 * probabilities), collapse = ", "))
}


show <- function(label, values) {
  writeLines(paste0("  ", label, ": ", paste(sprintf("%.*g", digits, values), collapse = " ")))
}


show_each <- function(details) {
  for (name in names(details)) show(paste("posterior", name), details[[name]])
}
