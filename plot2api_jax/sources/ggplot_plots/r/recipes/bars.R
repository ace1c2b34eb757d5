# Bars, their circular forms, and plain rectangles.

bars <- function(mapping = NULL, ...) {
  mark(geom_col, mapping, fill = paint(0.55), colour = maybe(0.2, "black"), alpha = veil(0.2), ...)
}

recipe("counted_bars", 1, function() {
  ggplot(observations(), aes(g)) +
    one_of(geom_bar(), geom_bar(aes(fill = g)), geom_bar(aes(fill = h), position = pick(c("stack", "dodge", "fill")))) +
    flip(0.25)
})

recipe("columns", 1.7, function() {
  d <- estimates(how_many(3, 30), signed = chance(0.15))
  ggplot(d, maybe(0.85, aes(g, y), aes(y, g))) + bars(maybe(0.3, aes(fill = g)), width = maybe(0.3, between(0.4, 1))) +
    maybe(0.3, geom_text(aes(label = signif(y, 2)), size = 3)) + flip(0.45)
})

recipe("pie", 1, function() {
  d <- estimates(how_many(3, 8), facets = 0.08)
  d$x <- 1
  ggplot(shaped(d, "diagram"), aes(x, y, fill = g)) +
    mark(geom_col, width = 1, colour = maybe(0.5, "white"), position = "fill") +
    maybe(0.4, geom_text(aes(label = signif(y, 2)), position = position_fill(0.5))) +
    maybe(0.3, xlim(between(-1.5, -0.3), 1.6)) + coord_polar("y")
})

recipe("circular_bars", 1, function() {
  d <- estimates(how_many(5, 40), groups = pick(c(1, 1, 3)), facets = 0)
  ggplot(shaped(d, "diagram"), aes(g, y)) +
    bars(if (nlevels(d$h) > 1) aes(fill = h) else if (nrow(d) < 13) aes(fill = g), width = maybe(0.5, 1)) +
    maybe(0.35, ylim(-max(d$y) * between(0.3, 1), NA)) + coord_polar(pick(c("x", "x", "x", "y")))
})

recipe("radar", 0.5, function() {
  d <- estimates(how_many(5, 24), groups = how_many(1, 3), facets = 0)
  ggplot(shaped(d, "square"), aes(g, y, group = h, colour = h)) +
    one_of(geom_polygon(aes(fill = h), alpha = 0.25), geom_line()) + maybe(0.5, geom_point()) + coord_polar()
})

recipe("rectangles", 1.4, function() {
  n <- how_many(3, 12)
  edges <- cumsum(c(0, runif(n, 0.5, 3)))
  totals <- cumsum(c(0, rnorm(n, 0.6)))
  d <- one_of(
    data.frame(x = edges[1:n], right = edges[-1] - 0.1, lo = 0, hi = runif(n, 1, 5)),
    data.frame(x = 1:n - 0.45, right = 1:n + 0.45, lo = totals[1:n], hi = totals[-1]),
    data.frame(x = edges[1:n], right = edges[-1] + runif(n, 0, 4), lo = 1:n - 0.4, hi = 1:n + 0.4),
    transform(data.frame(x = runif(n, 0, 8), lo = runif(n, 0, 8)), right = x + runif(n, 1, 4), hi = lo + runif(n, 1, 4))
  )
  d$g <- rep_len(categories(pick(c(2, 3, n))), n)
  ggplot(d, aes(xmin = x, xmax = right, ymin = lo, ymax = hi)) +
    mark(geom_rect, maybe(0.8, aes(fill = g)), colour = maybe(0.4, "black"), alpha = veil()) +
    maybe(0.3, geom_text(aes((x + right) / 2, (lo + hi) / 2, label = g))) + labs(x = NULL, y = NULL)
})

recipe("doughnut", 0.4, function() {
  edges <- unit_range(cumsum(c(0, runif(how_many(3, 6), 1, 5))))
  d <- data.frame(lo = head(edges, -1), hi = edges[-1], g = categories(length(edges) - 1))
  ggplot(shaped(d, "diagram"), aes(xmin = 3, xmax = 4, ymin = lo, ymax = hi, fill = g)) + geom_rect() +
    maybe(0.4, geom_label(aes(3.5, (lo + hi) / 2, label = g))) + xlim(between(0, 2), 4) + coord_polar("y")
})

recipe("highlighted_span", 1.9, function() {
  over_time <- chance(0.6)
  d <- if (over_time) series(facets = 0.05) else observations(facets = 0.05)
  spans <- if (over_time) how_many(1, 5) else 1
  edges <- part_way(d$x, (seq_len(2 * spans) - runif(2 * spans, 0.2, 0.8)) / (2 * spans))
  height <- if (over_time || chance(0.3)) c(-Inf, Inf) else part_way(d$y, c(between(0, 0.4), between(0.6, 1)))
  ggplot(d, aes(x, y)) +
    annotate("rect", xmin = edges[c(TRUE, FALSE)], xmax = edges[c(FALSE, TRUE)], ymin = height[1], ymax = height[2],
             fill = ink(), alpha = between(0.15, 0.4)) +
    (if (over_time) strokes(geom_line, by_series(d)) else dots(by_colour())) + maybe(0.3, note(edges[1], max(d$y)))
})

# Bars over whole numbers or many names, which look like a histogram with gaps.
recipe("many_bars", 1.5, function() {
  d <- observations(how_many(150, 2000), facets = 0.25)
  d$x <- round(unit_range(d$x) * how_many(7, 50))
  if (chance(0.4)) d$x <- factor(d$x)
  ggplot(d, aes(x)) +
    mark(geom_bar, one_of(NULL, NULL, NULL, aes(fill = h), aes(fill = g)), fill = paint(0.3),
         position = maybe(0.3, "dodge")) + flip(0.1)
})
