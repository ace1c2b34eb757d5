# Marks of little ink, each in the settings where it is usual and beside what it is taken for.

recipe("residual_checks", 1.3, function() {
  d <- observations(how_many(30, 600), facets = 0.2)
  d$y <- resid(lm(y ~ x, d))
  levels <- maybe(0.7, 0, c(-2, 0, 2) * sd(d$y))
  ggplot(titled(d, x = pick(c(".fitted", "fitted", "pred")), y = pick(c(".resid", "resid", "Residual"))), aes(x, y)) +
    dots(by_colour(0.15)) + maybe(0.85, level_line(levels)) + maybe(0.3, trend(straight = FALSE))
})

recipe("agreement", 1.5, function() {
  d <- observations(how_many(12, 500), facets = 0.2)
  d$y <- mean(d$x) + (d$x - mean(d$x)) * between(0.6, 1.1) + rnorm(nrow(d), 0, sd(d$x) * between(0.1, 0.6))
  ggplot(shaped(d, "square"), aes(x, y)) + dots(by_colour(0.25)) +
    maybe(0.85, guide_line(geom_abline), trend(straight = TRUE)) + maybe(0.3, coord_fixed())
})

recipe("drawn_slopes", 0.6, function() {
  d <- observations(how_many(15, 200), facets = 0.1)
  slope <- cov(d$x, d$y) / var(d$x) + rnorm(nlevels(d$g), 0, 0.15 * sd(d$y) / sd(d$x))
  fits <- data.frame(g = factor(levels(d$g), levels(d$g)), slope)
  fits$intercept <- mean(d$y) - slope * mean(d$x) + rnorm(nrow(fits), 0, sd(d$y) / 2)
  ggplot(d, aes(x, y, colour = g)) + dots() + geom_abline(aes(slope = slope, intercept = intercept, colour = g), fits)
})

recipe("thresholds", 1.3, function() {
  over_time <- chance(0.55)
  d <- if (over_time) series(facets = 0.2) else estimates(how_many(4, 25), signed = chance(0.5))
  plot <- if (over_time) ggplot(d, aes(x, y)) + strokes(geom_line, by_series(d)) else ggplot(d, aes(g, y)) + bars()
  plot + level_line(one_of(mean(d$y), part_way(d$y), part_way(d$y, c(0.15, 0.85)))) + if (!over_time) flip(0.3)
})

recipe("quantile_checks", 1.6, function() {
  d <- in_panels(0.25, function() {
    n <- how_many(12, 1500)
    data.frame(y = one_of(rnorm(n), rnorm(n), rt(n, 3), rexp(n), runif(n), round(rnorm(n) * 3), rlnorm(n, 0, 0.6)))
  })
  ggplot(shaped(d, "square"), aes(sample = y)) + dots(NULL, geom_qq) + maybe(0.75, strokes(geom_qq_line)) +
    maybe(0.5, labs(x = "Theoretical quantiles", y = "Sample quantiles"))
})

recipe("autocorrelations", 0.6, function() {
  n <- how_many(60, 400)
  y <- as.vector(acf(arima.sim(list(ar = between(-0.6, 0.9)), n), how_many(12, 45), plot = FALSE)$acf)[-1]
  ggplot(titled(data.frame(x = seq_along(y), y), x = "lag", y = "acf"), aes(x, y)) + geom_hline(yintercept = 0) +
    geom_segment(aes(xend = x, yend = 0)) +
    maybe(0.7, geom_hline(yintercept = c(-2, 2) / sqrt(n), linetype = 2, colour = pick(c("blue", "grey40"))))
})

recipe("slope_chart", 0.6, function() {
  d <- estimates(how_many(5, 25), facets = 0)
  d$hi <- d$y + rnorm(nrow(d), 0, sd(d$y) / 2)
  ggplot(d, aes(1, y)) + strokes(geom_segment, aes(xend = 2, yend = hi), alpha = veil()) +
    maybe(0.7, list(geom_point(), geom_point(aes(2, hi)))) + scale_x_continuous(NULL, 1:2, limits = c(0.7, 2.3))
})

recipe("mean_marks", 0.9, function() {
  d <- observations(how_many(30, 300), facets = 0)
  means <- data.frame(at = seq_len(nlevels(d$g)), y = tapply(d$y, d$g, mean))
  ggplot(d, aes(g, y)) + dots(by_colour(0.5), maybe(0.75, geom_jitter, geom_point)) + one_of(
    strokes(geom_segment, aes(at - 0.35, xend = at + 0.35, yend = y), data = means),
    mark(geom_linerange, aes(at, ymin = y - sd(d$y) / 2, ymax = y + sd(d$y) / 2), data = means, colour = ink(0.5),
         linewidth = between(0.8, 2.5)),
    level_line(mean(d$y))
  ) + flip(0.2)
})

recipe("forest", 1.1, function() {
  d <- estimates(how_many(4, 40), signed = TRUE, facets = 0.2, sorted = chance(0.6))
  ggplot(d, aes(y, g, xmin = lo, xmax = hi)) + maybe(0.6, upright_line(0)) +
    mark(geom_linerange, colour = maybe(0.5, pick(c("grey50", "grey70", INKS))), linewidth = stroke(0.6)) +
    maybe(0.8, mark(geom_point, size = between(1.5, 4), shape = pick(c(15, 16, 16, 18, 21)), fill = "white"))
})

recipe("jitter_over_summaries", 1, function() {
  d <- observations(how_many(20, 200), facets = 0.15)
  summary <- one_of(
    geom_boxplot(outlier.shape = NA), geom_violin(aes(fill = g), alpha = 0.4),
    geom_bar(stat = "summary", fun = mean, fill = pick(PALE_INKS))
  )
  ggplot(d, aes(g, y)) + summary + maybe(0.75, dots(by_colour(), geom_jitter, width = between(0.04, 0.3)), dots())
})
