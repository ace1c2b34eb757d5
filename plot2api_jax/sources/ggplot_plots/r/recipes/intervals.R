# Estimates with their uncertainty.

dodge <- function(d, width = 0.5) if (nlevels(d$h) > 1) position_dodge(width)
by_group <- function(d) if (nlevels(d$h) > 1) aes(colour = h) else if (nlevels(d$g) < 8) maybe(0.2, aes(colour = g))
few_groups <- function() pick(c(1, 1, 1, 2, 2, 3))

recipe("bars_with_intervals", 2.2, function() {
  d <- estimates(how_many(2, 7), few_groups())
  beside <- dodge(d, 0.9)
  ggplot(d, aes(g, y, ymin = lo, ymax = hi, group = h)) +
    bars(if (nlevels(d$h) > 1) aes(fill = h) else maybe(0.3, aes(fill = g)), position = beside) +
    switch(pick(c("errorbar", "linerange", "pointrange", "crossbar"), c(13, 3, 2, 2)),
      errorbar = strokes(geom_errorbar, width = between(0.15, 0.5), position = beside),
      linerange = strokes(geom_linerange, position = beside),
      pointrange = strokes(geom_pointrange, position = beside),
      crossbar = strokes(geom_crossbar, width = 0.4, position = beside)
    ) + flip(0.12)
})

recipe("capped_intervals", 2.4, function() {
  d <- estimates(how_many(2, 14), few_groups(), signed = chance(0.4))
  beside <- maybe(0.7, dodge(d))
  colour <- by_group(d)
  ggplot(d, maybe(0.65, aes(g, y, group = h), aes(x, y, group = h))) +
    strokes(geom_errorbar, modifyList(aes(ymin = lo, ymax = hi), as.list(colour)), position = beside,
            width = maybe(0.8, between(0.1, 0.5))) +
    maybe(0.82, big_dots(colour, position = beside)) +
    maybe(0.35, mark(geom_line, if (nlevels(d$h) > 1) colour, position = beside)) +
    maybe(0.2, level_line(0)) + flip(0.15)
})

recipe("sideways_capped_intervals", 2.4, function() {
  d <- estimates(how_many(3, 22), signed = chance(0.6))
  colour <- by_group(d)
  ggplot(shaped(d, maybe(0.15, "strip")), aes(y, g, xmin = lo, xmax = hi)) + maybe(0.5, upright_line(0)) +
    strokes(geom_errorbarh, colour, height = one_of(NULL, between(0.1, 0.5), between(0.1, 0.5), 0.2, 0)) +
    maybe(0.92, maybe(0.5, mark(geom_point, colour), big_dots(colour)))
})

recipe("crossed_intervals", 0.4, function() {
  d <- with_interval(some_rows(observations(facets = 0), how_many(4, 15)), 0.08)
  d$spread <- diff(range(d$x)) * runif(nrow(d), 0.03, 0.12)
  ggplot(d, maybe(0.5, aes(x, y, colour = g), aes(x, y))) + geom_point() +
    geom_errorbar(aes(ymin = lo, ymax = hi), width = diff(range(d$x)) / 40) +
    geom_errorbarh(aes(xmin = x - spread, xmax = x + spread), height = diff(range(d$y)) / 30)
})

point_ranges <- function(d) {
  mark(geom_pointrange, by_group(d), position = dodge(d), colour = ink(0.25), size = maybe(0.5, log_between(0.15, 0.9)),
       linewidth = stroke(0.3), shape = maybe(0.15, 21), fill = "white")
}

recipe("point_ranges", 1.8, function() {
  d <- estimates(how_many(2, 25), few_groups(), signed = chance(0.5), facets = 0.2)
  ggplot(d, aes(g, y, ymin = lo, ymax = hi, group = h)) + maybe(0.35, level_line(0)) + point_ranges(d) +
    maybe(0.15, mark(geom_line, if (nlevels(d$h) > 1) aes(colour = h), position = dodge(d))) + flip(0.35)
})

recipe("coefficients", 1.3, function() {
  d <- estimates(how_many(2, 25), pick(c(1, 1, 1, 2)), signed = TRUE, facets = 0.2)
  ggplot(shaped(d, if (nrow(d) < 9) maybe(0.6, "strip")), aes(y, g, xmin = lo, xmax = hi)) +
    maybe(0.65, upright_line(0)) + point_ranges(d)
})

recipe("means_over_observations", 1.2, function() {
  d <- observations(how_many(40, 250), facets = 0)
  means <- data.frame(g = factor(levels(d$g), levels(d$g)), y = tapply(d$y, d$g, mean))
  means <- transform(means, lo = y - sd(d$y) * 0.6, hi = y + sd(d$y) * 0.6)
  summary <- function(geom, ...) {
    mark(geom, aes(ymin = lo, ymax = hi), data = means, colour = pick(c("black", "red")), linewidth = stroke(0.7), ...)
  }
  ggplot(d, aes(g, y)) + maybe(0.15, geom_violin()) +
    mark(geom_jitter, maybe(0.5, aes(colour = g)), width = between(0.05, 0.25), alpha = between(0.2, 0.5)) +
    one_of(summary(geom_pointrange), summary(geom_pointrange), summary(geom_errorbar, width = 0.2),
           summary(geom_crossbar, width = 0.5))
})

recipe("line_ranges", 2.7, function() {
  d <- estimates(how_many(3, 25), few_groups(), signed = chance(0.5))
  sideways <- chance(0.25)
  colour <- by_group(d)
  ggplot(d, if (sideways) aes(y, g, xmin = lo, xmax = hi) else aes(g, y, ymin = lo, ymax = hi)) +
    mark(geom_linerange, colour, position = dodge(d), colour = ink(0.3), linewidth = maybe(0.5, log_between(0.5, 4))) +
    maybe(0.5, big_dots(colour, position = dodge(d))) +
    if (sideways) maybe(0.3, upright_line(0)) else list(maybe(0.3, level_line(0)), flip(0.3))
})

recipe("many_intervals", 1.1, function() {
  n <- how_many(30, 150)
  d <- data.frame(x = 1:n, y = one_of(rnorm(n), sort(rnorm(n)), random_trend(1:n) + rnorm(n, 0, 0.4)))
  d <- with_interval(d, between(0.2, 0.8))
  d$h <- factor(d$lo < 0 & d$hi > 0)
  ggplot(d, aes(x, y, ymin = lo, ymax = hi)) + maybe(0.6, level_line(0)) +
    maybe(0.7, strokes(geom_linerange, maybe(0.3, aes(colour = h))),
          mark(geom_pointrange, maybe(0.3, aes(colour = h)), size = 0.15)) + flip(0.2)
})

recipe("crossbars", 2, function() {
  d <- estimates(how_many(2, 9), few_groups())
  grouped <- nlevels(d$h) > 1
  mapping <- if (grouped) one_of(aes(colour = h), aes(fill = h)) else one_of(NULL, aes(colour = g), aes(fill = g))
  ggplot(d, aes(g, y, ymin = lo, ymax = hi)) +
    mark(geom_crossbar, mapping, width = maybe(0.7, between(0.2, 0.7)), position = dodge(d, 0.8), fill = paint(0.25)) +
    flip(0.15)
})

recipe("series_with_intervals", 2.6, function() {
  d <- with_interval(series(how_many(4, 25), few_groups(), facets = 0.2, stock = 0), between(0.04, 0.2))
  colour <- if (nlevels(d$g) > 1) aes(colour = g)
  width <- as.numeric(diff(range(d$x))) * between(0.015, 0.05)
  ggplot(d, aes(x, y, ymin = lo, ymax = hi)) + maybe(0.75, strokes(geom_line, colour)) + one_of(
    list(mark(geom_errorbar, colour, width = width), maybe(0.75, mark(geom_point, colour))),
    list(mark(geom_errorbar, colour, width = maybe(0.3, width)), maybe(0.75, mark(geom_point, colour))),
    list(strokes(geom_linerange, colour), maybe(0.6, mark(geom_point, colour))),
    mark(geom_pointrange, colour, size = 0.3)
  )
})

# A thick inner and a thin outer interval, which one geom_pointrange cannot draw.
recipe("nested_intervals", 1.2, function() {
  d <- estimates(how_many(3, 18), signed = TRUE, facets = 0.15)
  colour <- maybe(0.5, ink(), "black")
  ggplot(d, aes(g, y)) + maybe(0.5, level_line(0)) + geom_linerange(aes(ymin = lo, ymax = hi), colour = colour) +
    geom_linerange(aes(ymin = (lo + y) / 2, ymax = (hi + y) / 2), colour = colour, linewidth = between(1.2, 2.5)) +
    maybe(0.75, big_dots()) + flip(0.6)
})
