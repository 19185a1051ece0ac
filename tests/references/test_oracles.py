"""Entries of the library give the numbers that scipy, scikit-learn and sympy give.

A row names an entry, the letters of a left side, the oracle's number and a value for each letter. It tests the first
form that has that left side and needs no other letters, as the library's file writes it. Rows are drawn at two points.
"""

import math
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pytest
import sympy
from comparing import confirmations
from scipy import constants, fft, integrate, linalg, optimize, special, stats
from scipy.spatial import distance, transform
from sklearn import decomposition, linear_model, metrics, naive_bayes, preprocessing, tree
from sklearn.metrics import pairwise
from true_values import TrueValues, letter, letters_in

from studycli.maths.matching.pattern import EQUATION, EXPRESSION
from studycli.references.index import library_index
from studycli.references.library import LibraryEntry, articles

SEEDS = (1, 2)


class Row(NamedTuple):
    title: str
    left: str
    expected: Any
    values: dict[str, Any]
    tolerance: float = 1e-8


def row(title, left, expected, /, **values):
    return Row(title, left, expected, values)


def whole(rng, lowest, highest):
    return int(rng.integers(lowest, highest + 1))


def moments(name, distribution, /, **values):
    yield row(f"{name} distribution: mean", "E(X)", distribution.mean(), **values)
    yield row(f"{name} distribution: variance", "Var(X)", distribution.var(), **values)


def discrete_distributions(rng):
    p, λ, t = rng.uniform(0.15, 0.45), *rng.uniform(1.2, 3, 2)
    n, k, r = whole(rng, 9, 12), whole(rng, 2, 4), whole(rng, 3, 4)
    for x in (0, 1):
        yield row("Bernoulli distribution: pmf", "P(X=x)", stats.bernoulli.pmf(x, p), x=x, p=p)
    yield from moments("Bernoulli", stats.bernoulli(p), p=p)
    yield row("Binomial distribution: pmf", "P(X=k)", stats.binom.pmf(k, n, p), n=n, k=k, p=p)
    yield from moments("Binomial", stats.binom(n, p), n=n, p=p)
    yield row("Standard deviation of a binomial", "σ", stats.binom.std(n, p), n=n, p=p)
    yield row("Poisson distribution: pmf", "P(X=k)", stats.poisson.pmf(k, λ), k=k, λ=λ)
    yield from moments("Poisson", stats.poisson(λ), λ=λ)
    yield row("Poisson process counts", "P(N(t)=k)", stats.poisson.pmf(k, λ * t), k=k, λ=λ, t=t)
    yield row("Geometric distribution: pmf", "P(X=k)", stats.geom.pmf(k, p), k=k, p=p)
    yield from moments("Geometric", stats.geom(p), p=p)
    trials = stats.nbinom(r, p, loc=r)
    yield row("Negative binomial distribution: pmf", "P(X=n)", trials.pmf(n), n=n, r=r, p=p)
    yield row("Negative binomial distribution: mean", "E(X)", trials.mean(), r=r, p=p)
    draws = stats.hypergeom(31, 14, n)
    yield row("Hypergeometric distribution: pmf", "P(X=k)", draws.pmf(k), N=31, K=14, n=n, k=k)
    yield row("Hypergeometric distribution: mean", "E(X)", draws.mean(), N=31, K=14, n=n)
    yield row("Discrete uniform distribution: variance", "Var(X)", stats.randint.var(1, n + 1), n=n)


def continuous_distributions(rng):
    x, t, μ = rng.uniform(0.1, 0.9, 3)
    σ, λ, α, β = rng.uniform(1.2, 3, 4)
    uniform = stats.uniform(-α, α + β)
    yield row("Uniform distribution: pdf", "f(x)", uniform.pdf(x), a=-α, b=β)
    yield from moments("Uniform", uniform, a=-α, b=β)
    exponential = stats.expon(scale=1 / λ)
    yield row("Exponential distribution: pdf", "f(x)", exponential.pdf(x), x=x, λ=λ)
    yield row("Exponential distribution: cdf", "F(x)", exponential.cdf(x), x=x, λ=λ)
    yield from moments("Exponential", exponential, λ=λ)
    normal = stats.norm(μ, σ)
    yield row("Normal distribution: pdf", "f(x)", normal.pdf(x), x=x, μ=μ, σ=σ)
    generated = normal.expect(lambda value: math.exp(t * value), lb=-40, ub=40)
    yield row("Normal distribution: MGF", "M(t)", generated, t=t, μ=μ, σ=σ)
    yield row("Standard normal: pdf", "φ(z)", stats.norm.pdf(x), z=x)
    gamma = stats.gamma(α, scale=1 / β)
    yield row("Gamma distribution: pdf", "f(x)", gamma.pdf(x), x=x, α=α, β=β)
    yield from moments("Gamma", gamma, α=α, β=β)
    yield row(
        "Beta distribution: pdf", "f(x)", stats.beta.pdf(x, α, β), x=x, α=α, β=β, **{"B(α,β)": special.beta(α, β)}
    )
    yield row("Beta distribution: mean", "E(X)", stats.beta.mean(α, β), α=α, β=β)
    yield row("Lognormal distribution: mean", "E(X)", stats.lognorm.mean(σ, scale=math.exp(μ)), μ=μ, σ=σ)
    for at in (x, -x):
        yield row("Laplace distribution: pdf", "f(x)", stats.laplace.pdf(at, μ, σ), x=at, μ=μ, b=σ)
    yield row("Weibull distribution: pdf", "f(x)", stats.weibull_min.pdf(x, α, scale=λ), x=x, k=α, λ=λ)
    yield row("Cauchy distribution: pdf", "f(x)", stats.cauchy.pdf(x, μ, σ), x=x, x_0=μ, γ=σ)
    speed = stats.maxwell.pdf(x, scale=math.sqrt(α * β / λ))
    yield row("Maxwell-Boltzmann speed distribution", "f(v)", speed, v=x, k_B=α, T=β, m=λ)

    point, centre, covariance = rng.normal(size=3), rng.normal(size=3), np.cov(rng.normal(size=(3, 9)))
    density = stats.multivariate_normal.pdf(point, centre, covariance)
    yield row("Multivariate normal: pdf", "f(x)", density, x=point, μ=centre, Σ=covariance, d=3)
    shares, shapes = rng.dirichlet([2, 2, 2]), np.array([α, β, λ])
    beta = {"B(α)": special.gamma(shapes).prod() / special.gamma(shapes.sum())}
    yield row(
        "Dirichlet distribution: pdf", "f(x)", stats.dirichlet.pdf(shares, shapes), x=shares, α=shapes, K=3, **beta
    )


def statistics(rng):
    n = whole(rng, 7, 10)
    x, y, w = rng.uniform(1, 9, (3, n))
    mean, s, σ = x.mean(), x.std(ddof=1), x.std()
    yield row("Sample mean", "x̄", stats.tmean(x), x=x, n=n)
    yield row("Sample variance", "s", stats.tvar(x), x=x, x̄=mean, n=n)
    yield row("Population variance", "σ", stats.moment(x, 2), x=x, μ=mean, N=n)
    yield row("Geometric mean", "G", stats.gmean(x), x=x, n=n)
    yield row("Harmonic mean", "H", stats.hmean(x), x=x, n=n)
    yield row("Weighted mean", "x̄", stats.pmean(x, 1, weights=w), x=x, w=w)
    yield row("Coefficient of variation", "CV", stats.variation(x), σ=σ, μ=mean)
    yield row("Skewness", "γ_1", stats.skew(x), E=np.mean, X=x, μ=mean, σ=σ)
    yield row("Kurtosis", "κ", stats.kurtosis(x, fisher=False), E=np.mean, X=x, μ=mean, σ=σ)
    yield row("Interquartile range", "IQR", stats.iqr(x), Q_1=np.quantile(x, 0.25), Q_3=np.quantile(x, 0.75))
    yield row("z-score", "z", stats.zscore(x)[0], x=x[0], μ=mean, σ=σ)
    yield row("Standard error of the mean", "SE", stats.sem(x, ddof=0), σ=σ, n=n)

    test = stats.ttest_1samp(x, 3.5)
    yield row("One-sample t statistic", "t", test.statistic, x̄=mean, μ_0=3.5, s=s, n=n)
    critical = stats.t.ppf(0.975, n - 1)
    yield row("Confidence interval for a mean: t", "", test.confidence_interval(), x̄=mean, t=critical, s=s, n=n)
    paired = stats.ttest_rel(x, y).statistic
    yield row("Paired t statistic", "t", paired, d̄=(x - y).mean(), μ_0=0, s_d=(x - y).std(ddof=1), n=n)
    welch = stats.ttest_ind_from_stats(x[0], w[0], n, x[1], w[1], 13, equal_var=False).statistic
    yield row("Two-sample t statistic", "t", welch, x̄_1=x[0], s_1=w[0], n_1=n, x̄_2=x[1], s_2=w[1], n_2=13)
    groups = np.array([x, y, w])
    squares = {"SS_B": 3 * n * groups.mean(axis=1).var(), "SS_W": n * groups.var(axis=1).sum()}
    yield row("ANOVA F statistic", "F", stats.f_oneway(*groups).statistic, k=3, N=3 * n, **squares)
    fitted = y * x.sum() / y.sum()
    yield row("Chi-squared statistic", "χ", stats.chisquare(x, fitted).statistic, O=x, E=fitted)

    pairs, line = {"x": x, "y": y, "x̄": mean, "ȳ": y.mean()}, stats.linregress(x, y)
    yield row("Sample Pearson correlation", "r", stats.pearsonr(x, y).statistic, **pairs)
    gaps = stats.rankdata(x) - stats.rankdata(y)
    yield row("Spearman rank correlation", "r_s", stats.spearmanr(x, y).statistic, d=gaps, n=n)
    yield row("Regression slope", "b", line.slope, **pairs)
    yield row("Regression intercept", "a", line.intercept, b=line.slope, **pairs)
    scatter = linalg.norm(y - line.intercept - line.slope * x) / math.sqrt(n - 2)
    yield row("Standard error of regression slope", "SE", line.stderr, s=scatter, **pairs)

    (a, b), (c, d) = table = rng.integers(5, 40, (2, 2))
    count = stats.contingency.expected_freq(table)[0, 1]
    yield row("Expected count in a contingency table", "E_ij", count, R_i=a + b, C_j=b + d, n=table.sum())
    yield row("Odds ratio", "", stats.fisher_exact(table).statistic, p_1=a / (a + b), p_2=c / (c + d))
    risk = stats.contingency.relative_risk(a, a + b, c, c + d).relative_risk
    yield row("Relative risk", "RR", risk, p_1=a / (a + b), p_2=c / (c + d))


def special_functions(rng):
    x, y = rng.uniform(1.5, 3, 2)
    (p, q), z = rng.dirichlet([3] * 4, 2), rng.normal(size=4)
    yield row("Gamma function", "z", special.gamma(x), z=x)
    yield row("Beta function", "B(x,y)", special.beta(x, y), x=x, y=y)
    yield row("Sigmoid function", "σ(x)", special.expit(x), x=x)
    yield row("Sigmoid derivative", "σ′(x)", stats.logistic.pdf(x), **{"σ(x)": special.expit(x)})
    yield row("Logit", "logit(p)", special.logit(p[0]), p=p[0])
    yield row("Softplus", "f(x)", special.logsumexp([0, x]), x=x)
    yield row("Softmax", "p_i", special.softmax(z)[1], z_i=z[1], z=z, K=4)
    for a in (x / 3, -x):
        yield row("Huber loss", "L", special.huber(1.2, a), a=a, δ=1.2)
    yield row("Shannon entropy", "H", stats.entropy(p, base=2), p=p)
    yield row("KL divergence", "D_KL(p∣q)", stats.entropy(p, q), p=p, q=q)
    yield row("Cross-entropy", "H", stats.entropy(p) + stats.entropy(p, q), p=p, q=q)
    halves = {"D_KL(P∣M)": stats.entropy(p, p + q), "D_KL(Q∣M)": stats.entropy(q, p + q)}
    yield row("Jensen-Shannon divergence", "JSD", distance.jensenshannon(p, q) ** 2, **halves)


def vectors_and_matrices(rng):
    (x, y), tall, square = rng.normal(size=(2, 4)), rng.normal(size=(4, 3)), rng.normal(size=(2, 2))
    p, covariance = rng.uniform(2.5, 4), np.cov(rng.normal(size=(4, 9)))
    yield row("Euclidean distance", "d", distance.euclidean(x, y), x=x, y=y, n=4)
    yield row("Manhattan distance", "d", distance.cityblock(x, y), x=x, y=y, n=4)
    yield row("Minkowski distance", "d", distance.minkowski(x, y, p), x=x, y=y, n=4, p=p)
    yield row("Mahalanobis distance", "d", distance.mahalanobis(x, y, linalg.inv(covariance)), x=x, μ=y, Σ=covariance)
    yield row("Euclidean norm", "v", linalg.norm(x), v=x, n=4)
    yield row("L1 norm", "x", linalg.norm(x, 1), x=x, n=4)
    yield row("p-norm", "x", linalg.norm(x, p), x=x, n=4, p=p)
    yield row("Frobenius norm", "A", linalg.norm(tall, "fro"), A=tall, a=tall, m=4, n=3)
    cells = dict(zip("abcd", square.flat, strict=True))
    yield row("Determinant 2x2", "A", linalg.det(square), A=square, **cells)
    yield row("Inverse 2x2", "A", linalg.inv(square), A=square, **cells)
    yield row("Moore-Penrose pseudoinverse", "A_+", linalg.pinv(tall), A=tall)
    yield row("Projection matrix", "P", linalg.orth(tall) @ linalg.orth(tall).T, A=tall)
    yield row("Rotation matrix 2D", "R", transform.Rotation.from_rotvec([0, 0, p]).as_matrix()[:2, :2], θ=p)
    yield row("Discrete Fourier transform", "X_k", fft.fft(x)[1], x=x.item, k=1, N=4, j=1j)


def numerical_methods(rng):

    a, b = rng.uniform(0.2, 0.8), rng.uniform(1.5, 2.5)
    f, ends = np.cos, {"f(a)": math.cos(a), "f(b)": math.cos(b)}
    points, h = np.linspace(a, b, 6, retstep=True)
    area = integrate.trapezoid(f(points), points)
    yield row("Trapezium rule", "a b f", area, f=lambda i: f(points[i]), n=5, h=h, **ends)
    area = integrate.simpson(f(np.linspace(a, b, 3)), dx=(b - a) / 2)
    yield row("Simpson's rule", "a b f", area, f=f, a=a, b=b, **ends)
    step = optimize.newton(f, b, lambda x: -math.sin(x), maxiter=1, disp=False)
    yield row("Newton-Raphson method", "x_n+1", step, x_n=b, **{"f(x_n)": f(b), "f′(x_n)": -math.sin(b)})
    step = optimize.newton(f, a, x1=b, maxiter=1, disp=False)
    yield row("Secant method", "x_n+1", step, x_n=b, **{"x_n-1": a, "f(x_n)": f(b), "f(x_n-1)": f(a)})


def physical_constants(rng):
    ε_0, n = constants.epsilon_0, whole(rng, 2, 6)
    yield row("Speed of light from permittivity and permeability", "c", constants.c, μ_0=constants.mu_0, ε_0=ε_0)
    radius = constants.value("Bohr radius")
    yield row("Bohr radius", "a_0", radius, ε_0=ε_0, ħ=constants.hbar, m_e=constants.m_e, e=constants.e)
    level = -constants.value("Rydberg constant times hc in eV") / n**2
    yield row("Hydrogen energy levels", "E_n", level, n=n)._replace(tolerance=1e-3)


def losses_and_scores(rng):
    n = whole(rng, 30, 40)
    y, ŷ = rng.uniform(1, 9, (2, n))
    yield row("Mean squared error loss", "L", metrics.mean_squared_error(y, ŷ), y=y, ŷ=ŷ, n=n)
    yield row("Root mean squared error", "RMSE", metrics.root_mean_squared_error(y, ŷ), y=y, ŷ=ŷ, n=n)
    yield row("Mean absolute error", "MAE", metrics.mean_absolute_error(y, ŷ), y=y, ŷ=ŷ, n=n)
    yield row("Mean absolute percentage error", "MAPE", metrics.mean_absolute_percentage_error(y, ŷ), y=y, ŷ=ŷ, n=n)
    yield row("R squared", "R", metrics.r2_score(y, ŷ), SS_res=((y - ŷ) ** 2).sum(), SS_tot=n * y.var())
    for score in (y[0] / 10, -y[0], 1 + y[0]):
        yield row("Hinge loss", "L", metrics.hinge_loss([1, -1], [score, -score]), y=-1, ŷ=-score)

    labels, chances = (y > 4).astype(int), ŷ / 10
    guesses = (chances > 0.45).astype(int)
    yield row("Binary cross-entropy", "L", metrics.log_loss(labels, chances), y=labels, ŷ=chances, n=n)
    counts = dict(zip(("TN", "FP", "FN", "TP"), metrics.confusion_matrix(labels, guesses).flat, strict=True))
    precision, recall = metrics.precision_score(labels, guesses), metrics.recall_score(labels, guesses)
    yield row("Accuracy", "Acc", metrics.accuracy_score(labels, guesses), **counts)
    yield row("Precision", "P", precision, **counts)
    yield row("Recall", "R", recall, **counts)
    yield row("Specificity", "TNR", metrics.recall_score(labels, guesses, pos_label=0), **counts)
    yield row("False positive rate", "FPR", metrics.roc_curve(labels, guesses)[0][1], **counts)
    yield row("F1 score", "F_1", metrics.f1_score(labels, guesses), P=precision, R=recall)
    sets = {"A": set(np.flatnonzero(labels)), "B": set(np.flatnonzero(guesses))}
    yield row("Jaccard index or IoU", "J", metrics.jaccard_score(labels, guesses), **sets)
    silhouette = metrics.silhouette_samples(y[:4, None], [0, 0, 1, 1])[0]
    yield row("Silhouette coefficient", "s", silhouette, a=abs(y[1] - y[0]), b=abs(y[2:4] - y[0]).mean())


def kernels_and_estimators(rng):
    data, y, (λ, σ), p = rng.normal(size=(9, 4)), rng.normal(size=9), rng.uniform(1.2, 3, 2), whole(rng, 2, 3)
    x, z = data[:2]
    yield row("Cosine similarity", "θ", pairwise.cosine_similarity([x], [z]).item(), a=x, b=z)
    yield row("RBF kernel", "k(x,z)", pairwise.rbf_kernel([x], [z], gamma=0.5 / σ**2).item(), x=x, z=z, σ=σ)
    kernel = pairwise.polynomial_kernel([x], [z], degree=p, gamma=1, coef0=λ).item()
    yield row("Polynomial kernel", "k(x,z)", kernel, x=x, z=z, c=λ, p=p)
    features = preprocessing.PolynomialFeatures(p).fit(data).n_output_features_
    yield row("Polynomial feature space dimension", "M", features, d=4, p=p)
    scaled = preprocessing.minmax_scale(y)
    yield row("Min-max normalisation", "x′", scaled, x=y, x_min=y.min(), x_max=y.max())
    yield row(
        "Normal equation", "w", linear_model.LinearRegression(fit_intercept=False).fit(data, y).coef_, X=data, y=y
    )
    ridge = linear_model.Ridge(λ, fit_intercept=False).fit(data, y)
    yield row("Ridge closed form", "w", ridge.coef_, X=data, y=y, λ=λ, I=np.eye(4))
    spectrum = np.linalg.eigvalsh(np.cov(data.T))
    share = decomposition.PCA().fit(data).explained_variance_ratio_[0]
    yield row("PCA explained variance", "r_k", share, λ_k=spectrum[-1], λ=spectrum, d=4)
    counts = rng.integers(2, 9, 3)
    classes = np.repeat(range(3), counts)
    impurity = tree.DecisionTreeClassifier().fit(classes[:, None], classes).tree_.impurity[0]
    yield row("Gini impurity", "G", impurity, p=counts / counts.sum(), K=3)
    smoothed = math.exp(naive_bayes.MultinomialNB().fit([counts], [0]).feature_log_prob_[0, 0])
    yield row("Laplace smoothing", "p", smoothed, c=counts[0], N=counts.sum(), V=3)


def laplace_transforms(rng):
    t, a, n, s = sympy.Symbol("t", positive=True), whole(rng, 2, 4), whole(rng, 3, 5), rng.uniform(5, 7)

    def transformed(signal):
        return sympy.laplace_transform(signal, t, sympy.Symbol("s"), noconds=True).subs("s", s)

    yield row("Laplace transform of an exponential", "L a t", transformed(sympy.exp(a * t)), a=a, s=s)
    yield row("Laplace transform of sine", "L ω t", transformed(sympy.sin(a * t)), ω=a, s=s)
    yield row("Laplace transform of cosine", "L ω t", transformed(sympy.cos(a * t)), ω=a, s=s)
    yield row("Laplace transform of a power", "L t n", transformed(t**n), n=n, s=s)
    yield row("Laplace transform of the unit step", "L(u(t))", transformed(sympy.Heaviside(t)), s=s)


def counting_and_algebra(rng):
    n, k, i = whole(rng, 7, 11), whole(rng, 2, 3), sympy.Symbol("i")
    yield row("Binomial coefficient", "n k", sympy.binomial(n, k), n=n, k=k)
    yield row("Catalan numbers", "C_n", sympy.catalan(n), n=n)
    yield row("Derangements", "D_n", sympy.subfactorial(n), n=n)
    yield row("Harmonic number", "H_n", sympy.harmonic(n), n=n)
    golden = float(sympy.GoldenRatio)
    yield row("Binet's formula", "F_n", sympy.fibonacci(n), n=n, φ=golden, ψ=-1 / golden)
    for power, name in enumerate(("integers", "squares", "cubes"), 1):
        yield row(f"Sum of first n {name}", "n", sympy.summation(i**power, (i, 1, n)), n=n)
    a, b, c, r = whole(rng, 2, 4), whole(rng, 5, 9), -whole(rng, 2, 9), sympy.Rational(k, n)
    yield row("Arithmetic series: sum", "S_n", sympy.summation(a + b * i, (i, 0, n - 1)), a_1=a, d=b, n=n)
    yield row("Geometric series: finite sum", "S_n", sympy.summation(a * r**i, (i, 0, n - 1)), a=a, r=k / n, n=n)
    yield row("Geometric series: infinite sum", "S_∞", sympy.summation(a * r**i, (i, 0, sympy.oo)), a=a, r=k / n)
    quadratic = sympy.Poly([a, b, c], i)
    yield row("Quadratic formula", "x", quadratic.real_roots(), a=a, b=b, c=c)
    yield row("Discriminant of a quadratic", "Δ", quadratic.discriminant(), a=a, b=b, c=c)


def geometry(rng):
    a, b, c, d = map(int, rng.choice(range(2, 12), 4, replace=False))
    origin, first, second = sympy.Point(0, 0), sympy.Point(a, b), sympy.Point(-c, d)
    ends = {"x_1": a, "y_1": b, "x_2": -c, "y_2": d}
    yield row("Distance between two points", "d", first.distance(second), **ends)
    yield row("Slope of a line", "m", sympy.Line(first, second).slope, **ends)
    line = sympy.Line(first, second)
    equation = dict(zip("abc", map(float, line.coefficients), strict=True))
    yield row("Distance from point to line", "d", line.distance(sympy.Point(d, -a)), x_0=d, y_0=-a, **equation)
    gap = sympy.Plane((0, 0, 2), normal_vector=(a, b, c)).distance(sympy.Point(d, -7, 3))
    yield row("Distance from point to plane", "D", gap, a=a, b=b, c=c, d=-2 * c, x_0=d, y_0=-7, z_0=3)
    triangle = sympy.Triangle(origin, first, second)
    lengths = dict(zip("acb", (float(side.length) for side in triangle.sides), strict=True))
    yield row("Heron's formula", "A", abs(triangle.area), s=float(triangle.perimeter) / 2, **lengths)
    yield row("Cosine rule", "c", first.distance(second) ** 2, C=float(triangle.angles[origin]), **lengths)
    yield row("Trapezium: area", "A", sympy.Polygon(origin, (a, 0), (d + b, c), (d, c)).area, a=a, b=b, h=c)
    yield row(
        "Polygon: interior angle sum", "S", (a + 2) * sympy.RegularPolygon(origin, 1, a + 2).interior_angle, n=a + 2
    )
    yield row("Circle: area", "A", sympy.Circle(origin, a + 1).area, r=a + 1)
    yield row("Circle: circumference", "C", sympy.Circle(origin, a + 1).circumference, r=a + 1)
    ellipse = sympy.Ellipse(origin, a + b, b)
    yield row("Ellipse: area", "A", ellipse.area, a=a + b, b=b)
    yield row("Conic eccentricity", "e", ellipse.eccentricity, a=a + b, c=float(ellipse.focus_distance))


TABLES = {
    "scipy": (
        discrete_distributions,
        continuous_distributions,
        statistics,
        special_functions,
        vectors_and_matrices,
        numerical_methods,
        physical_constants,
    ),
    "scikit-learn": (losses_and_scores, kernels_and_estimators),
    "sympy": (laplace_transforms, counting_and_algebra, geometry),
}
DRAWN = [
    (oracle, each)
    for oracle, tables in TABLES.items()
    for table in tables
    for seed in SEEDS
    for each in table(np.random.default_rng(seed))
]
# The title of each entry that is confirmed here, with the name by which its `Confirmed:` line records that.
ORACLES = {each.title: oracle for oracle, each in DRAWN}


def sides_to_test(entry, each):
    """The right side of a row's form, and its left side too if that is exact and can be worked out."""
    given, wanted = set(map(letter, each.values)), letter(each.left).split()
    for form in entry.forms:
        for pattern in (pattern for pattern in form.patterns[:1] if pattern.kind in (EQUATION, EXPRESSION)):
            *left, right = pattern.sides
            if [name for side in left for name in letters_in(side)] == wanted and given.issuperset(letters_in(right)):
                return pattern.sides if given.issuperset(wanted) and form.written.sign == "=" else [right]
    raise LookupError(f"{entry.title} has no form for {each.left!r} in {sorted(given)}")


def contradictions(entry):
    found = []
    for each in (each for _, each in DRAWN if each.title == entry.title):
        expected = pytest.approx(np.array(each.expected, dtype=complex), rel=each.tolerance, abs=0)
        values = (TrueValues(each.values).of(side) for side in sides_to_test(entry, each))
        found += [(value, each) for value in values if np.array(value, dtype=complex) != expected]
    return found


@pytest.mark.parametrize("title", ORACLES)
def test_an_entry_gives_the_number_that_its_oracle_gives(title):
    assert not contradictions(library_index().entry(title))


@pytest.mark.parametrize(
    ("title", "right", "wrong"),
    [
        ("Normal distribution: pdf", r"2\pi", r"\pi"),
        ("Sample variance", "n - 1", "n"),
        ("Sample mean", "i=1", "i=2"),
        ("Precision", r"\mathrm{FP}", r"\mathrm{FN}"),
        ("Ridge closed form", r"+ \lambda", r"- \lambda"),
        ("Hinge loss", "(0,", "(-1,"),
        ("Laplace transform of an exponential", "s - a", "s + a"),
        ("Sum of first n squares", "^2", "^3"),
        ("Bohr radius", r"4\pi", r"2\pi"),
    ],
)
def test_a_wrong_formula_is_noticed(title, right, wrong):
    article = articles()[title]
    assert right in article.answer
    assert contradictions(LibraryEntry(replace(article, text=article.text.replace(right, wrong)), {}))


def test_the_entries_that_record_an_oracle_are_those_that_it_confirms():
    recorded = {(title, way) for title, each in articles().items() for way in confirmations(each) if way in TABLES}
    assert recorded == set(ORACLES.items())
