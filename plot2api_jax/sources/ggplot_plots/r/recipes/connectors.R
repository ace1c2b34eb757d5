# Straight and curved strokes between given points.

recipe("lollipops", 1.7, function() {
  d <- estimates(how_many(5, 35), signed = chance(0.25), facets = 0.06, sorted = chance(0.65))
  sideways <- chance(0.3)
  ggplot(d, if (sideways) aes(y, g) else aes(g, y)) +
    mark(geom_segment, if (sideways) aes(xend = 0, yend = g) else aes(xend = g, yend = 0), linewidth = stroke(0.3),
         colour = one_of(NULL, "grey60", ink())) +
    big_dots() + maybe(0.12, geom_text(aes(label = signif(y, 2)), size = 3, vjust = -1)) + if (!sideways) flip(0.5)
})

recipe("dumbbells", 0.8, function() {
  d <- estimates(how_many(5, 26), facets = 0.05, sorted = chance(0.7))
  size <- between(2, 4)
  ggplot(d, aes(g, lo)) +
    mark(geom_segment, aes(xend = g, yend = hi), colour = maybe(0.6, "grey60"), linewidth = stroke()) +
    geom_point(colour = ink(), size = size) + geom_point(aes(y = hi), colour = ink(), size = size) + flip(0.8)
})

recipe("residuals", 0.8, function() {
  d <- some_rows(observations(facets = 0), how_many(10, 60))
  flat <- chance(0.3)
  d$fit <- if (flat) mean(d$y) else fitted(lm(y ~ x, d))
  ggplot(d, aes(x, y)) + strokes(geom_segment, aes(xend = x, yend = fit), alpha = veil()) + dots() +
    if (flat) level_line(d$fit[1]) else one_of(trend(straight = TRUE), strokes(geom_line, aes(y = fit)))
})

recipe("spans", 0.8, function() {
  d <- estimates(how_many(5, 30), facets = 0.05)
  ggplot(d) + one_of(
    geom_segment(aes(lo, g, xend = hi, yend = g), linewidth = log_between(0.6, 5), colour = ink()),
    geom_segment(aes(lo, g, xend = hi, yend = g), arrow = arrow_head()),
    geom_segment(aes(x, y, xend = x, yend = 0), linewidth = log_between(0.5, 5))
  )
})

recipe("dendrogram", 0.4, function() {
  n <- how_many(8, 40)
  tree <- hclust(dist(matrix(rnorm(3 * n), n)))
  leaves <- order(tree$order)
  joins <- numeric(n - 1)
  d <- NULL
  for (i in seq_len(n - 1)) {
    child <- tree$merge[i, ]
    x <- ifelse(child < 0, leaves[abs(child)], joins[abs(child)])
    y <- ifelse(child < 0, 0, tree$height[abs(child)])
    joins[i] <- mean(x)
    top <- tree$height[i]
    d <- rbind(d, cbind(x = c(x, x[1]), y = c(y, top), xend = c(x, x[2]), yend = top))
  }
  ggplot(shaped(as.data.frame(d), "diagram"), aes(x, y, xend = xend, yend = yend)) + geom_segment() + flip(0.4)
})

network <- function(n = how_many(6, 25)) {
  angle <- 2 * pi * seq_len(n) / n
  nodes <- one_of(data.frame(x = cos(angle), y = sin(angle)), data.frame(x = rnorm(n), y = rnorm(n)))
  other <- (seq_len(n) + sample.int(n - 1, n, TRUE) - 1) %% n + 1
  shaped(cbind(nodes, xend = nodes$x[other], yend = nodes$y[other], g = categories(n)), "diagram")
}
bend <- function() pick(c(-1, 1)) * between(0.2, 0.6)

recipe("straight_links", 0.6, function() {
  d <- network()
  # Arrows from the origin are the loadings of a biplot.
  if (chance(0.45)) d <- transform(d, xend = 0, yend = 0)
  ggplot(d, aes(x, y)) +
    strokes(geom_segment, aes(xend, yend, xend = x, yend = y), arrow = maybe(0.6, arrow_head())) +
    maybe(0.6, big_dots()) + maybe(0.5, geom_text(aes(label = g), vjust = -0.8))
})

recipe("curved_links", 1, function() {
  ggplot(network(how_many(3, 20)), aes(x, y)) +
    strokes(geom_curve, aes(xend = xend, yend = yend), curvature = bend(), arrow = maybe(0.4, arrow_head())) +
    maybe(0.8, big_dots()) + maybe(0.3, geom_text(aes(label = g), vjust = -1))
})

pointed_at <- function(geom, ...) {
  over_time <- chance(0.3)
  d <- if (over_time) series(facets = 0) else observations(how_many(25, 200), facets = 0)
  n <- how_many(1, 3)
  target <- some_rows(d, n)
  away <- function(values, at) {
    middle <- part_way(values, 0.5)
    at + ifelse(at > middle, -1, 1) * runif(n, 0.15, 0.4) * diff(range(values))
  }
  x <- away(d$x, target$x)
  y <- away(d$y, target$y)
  ggplot(d, aes(x, y)) + (if (over_time) strokes(geom_line, by_series(d)) else dots(by_colour(0.3))) +
    strokes(geom, aes(xend = xend, yend = yend), data = data.frame(x, y, xend = target$x, yend = target$y),
            arrow = maybe(0.75, arrow_head()), ...) +
    maybe(0.6, annotate("text", x = x, y = y, label = replicate(n, remark()), vjust = -0.4))
}
recipe("straight_pointer", 0.9, function() pointed_at(geom_segment))
recipe("curved_pointer", 1.4, function() pointed_at(geom_curve, curvature = bend()))

recipe("read_off", 0.4, function() {
  d <- predictions(1, facets = 0)
  at <- some_rows(d[8:34, ], how_many(1, 3))
  colour <- pick(c("black", "red", "grey40"))
  line <- pick(1:3)
  ggplot(d, aes(x, y)) + strokes(geom_line) +
    geom_segment(aes(xend = x, yend = min(d$y)), at, colour = colour, linetype = line) +
    geom_segment(aes(xend = min(d$x), yend = y), at, colour = colour, linetype = line) + maybe(0.4, big_dots(data = at))
})

direction_field <- function() {
  n <- how_many(6, 20)
  d <- expand.grid(x = 1:n, y = 1:n)
  d$angle <- one_of(runif(n^2, 0, 2 * pi), 7 * hills(d$x / n, d$y / n), atan2(d$y - n / 2, d$x - n / 2) + between(0, 2))
  d$z <- one_of(0.5, runif(n^2, 0.1, 0.9), 0.3 + 0.6 * unit_range(hills(d$x / n, d$y / n)))
  maybe(0.15, some_rows(d, 40), d)
}
small_arrow <- function() arrow(length = unit(between(0.08, 0.18), "cm"))

recipe("spokes", 1.5, function() {
  ggplot(direction_field(), aes(x, y)) + maybe(0.55, geom_point(size = between(0.6, 1.6))) +
    strokes(geom_spoke, maybe(0.75, aes(angle = angle, radius = z), aes(angle = angle, radius = z, colour = z)),
            arrow = maybe(0.35, small_arrow()))
})

recipe("displacements", 0.3, function() {
  d <- some_rows(seals, how_many(150, 1155))
  ggplot(d, aes(long, lat, xend = long + delta_long, yend = lat + delta_lat)) +
    strokes(geom_segment, arrow = small_arrow())
})

recipe("spikes", 0.8, function() {
  n <- how_many(6, 60)
  y <- one_of(dbinom(1:n, n, between(0.2, 0.7)), cos(1:n / between(1, 6)) * 0.95^(1:n), rnorm(n))
  d <- data.frame(x = 1:n, y)
  ggplot(d, aes(x, y)) + maybe(0.3, level_line(0)) +
    maybe(0.6, strokes(geom_segment, aes(xend = x, yend = 0)), strokes(geom_linerange, aes(ymin = 0, ymax = y))) +
    maybe(0.5, dots())
})
