# Guides and remarks on top of another recipe's plot, so that a thin mark is not tied to one kind of plot.

ANNOTATED <- c(
  "scatter", "scatter_smooth", "histogram", "density", "boxes", "columns", "formula_lines", "fitted_curves",
  "prediction_band", "point_ranges", "jittered_groups", "stepped_series", "shaded_distribution", "violins"
)

recipe("annotated", 6, function() {
  plot <- recipes[[pick(ANNOTATED)]]$make()
  layout <- ggplot_build(plot)$layout
  span <- function(scale) if (scale$is_discrete()) c(0.6, length(scale$get_limits()) + 0.4) else scale$get_limits()
  spans <- list(x = span(layout$panel_scales_x[[1]]), y = span(layout$panel_scales_y[[1]]))
  at <- function(axis, n = 1) part_way(spans[[axis]], runif(n, 0.05, 0.95))
  stroke_between <- function(geom, x, xend, y, yend) {
    strokes(geom, aes(x, y, xend = xend, yend = yend), data = data.frame(x, xend, y, yend), inherit.aes = FALSE,
            linetype = dashes(0.3), arrow = maybe(0.35, arrow_head()))
  }
  extra <- function() {
    n <- how_many(1, 4)
    x <- at("x", n)
    y <- at("y", n)
    one_of(
      level_line(y), upright_line(x), note(x[1], y[1]),
      stroke_between(geom_segment, x, x, spans$y[1], y), stroke_between(geom_segment, x, at("x", n), y, y),
      stroke_between(geom_segment, x, at("x", n), y, at("y", n)),
      stroke_between(geom_curve, x[1], at("x"), y[1], at("y")),
      annotate("point", x = x, y = y, colour = ink(), size = between(2, 4)),
      annotate("rect", xmin = x[1], xmax = at("x"), ymin = -Inf, ymax = Inf, fill = ink(), alpha = between(0.15, 0.4))
    )
  }
  plot + extra() + maybe(0.35, extra())
})
