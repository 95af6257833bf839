"""The formulas of the examples that have no conjugate prior."""

BIOASSAY = """\
deaths ~ Binomial(n, logistic(alpha + beta * dose))
alpha ~ Normal(0, 2)  # log odds at dose 0
beta ~ Normal(10, 10)  # slope
ld50 = -alpha / beta  # dose that kills half"""

BIOASSAY_PROBIT = """\
deaths ~ Binomial(n, Phi(alpha + beta * dose))
alpha ~ Normal(0, 1.2)
beta ~ Normal(6, 6)"""

NEWCOMB_T = """\
time ~ StudentT(4, mu, sigma)
mu ~ Normal(25, 20)  # true time
sigma ~ HalfNormal(20)  # scale of the errors"""

NEWCOMB_NORMAL = """\
time ~ Normal(mu, sigma)
mu ~ Normal(25, 20)
sigma ~ HalfNormal(20)"""

CABLE_CAR = """\
car ~ DiscreteUniform(1, N)
N = 1 + k  # number of cars
k ~ Geometric(0.01)  # cars besides the first"""

REMISSION = """\
weeks ~ Exponential(rate)
rate ~ Gamma(1, 20)  # relapses per week
t50 = log(2) / rate  # weeks until half relapse"""

REMISSION_WEIBULL = """\
weeks ~ Weibull(shape, 1 / rate)
rate ~ Gamma(1, 20)
shape ~ Gamma(4, 4)"""

CHANGE_POINT = """\
disasters ~ Poisson(where(year < change, early, late))
change ~ DiscreteUniform(1852, 1962)  # first late year
early ~ Gamma(2, 1)  # disasters per year before
late ~ Gamma(2, 1)  # disasters per year after"""

ONE_RATE = """\
disasters ~ Poisson(rate)
rate ~ Gamma(2, 1)"""
