# Runs each script that is named on the command line, and prints a line of JSON: what it drew, or what went wrong.
# A warning or a message counts as a failure. Text is printed in hexadecimal.
options(lifecycle_verbosity = "warning")
suppressMessages({
  library(ggplot2)
  library(patchwork)
})

json <- function(x) {
  if (is.list(x)) {
    items <- vapply(x, json, "")
    if (is.null(names(x))) return(paste0("[", paste(items, collapse = ","), "]"))
    return(paste0("{", paste0('"', names(x), '":', items, collapse = ","), "}"))
  }
  if (is.factor(x)) x <- as.character(x)
  cells <- if (is.character(x)) {
    vapply(enc2utf8(x), function(text) paste0('"', paste(charToRaw(text), collapse = ""), '"'), "")
  } else {
    sub("Inf", "Infinity", sprintf("%.15g", as.numeric(unclass(x))))
  }
  paste0("[", paste(ifelse(is.na(x), "null", cells), collapse = ","), "]")
}

words <- function(grob) {
  if (inherits(grob, "text")) return(as.character(na.omit(grob$label)))
  as.character(unlist(lapply(c(grob$grobs, grob$children), words)))
}

scale_of <- function(scale, view) {
  if (is.null(scale)) return(list(kind = "none"))
  if (scale$is_discrete()) return(list(kind = "discrete", levels = as.character(scale$get_limits())))
  second <- if (is.list(view) || is.environment(view)) view$break_info$range
  list(kind = scale$trans$name, second = as.numeric(second))
}

one_plot <- function(plot, alone) {
  built <- ggplot_build(plot)
  table <- ggplot_gtable(built)
  if (alone) grid::grid.draw(table)
  layout <- built$layout
  layers <- Map(function(layer, data) {
    fill <- layer$computed_mapping$fill
    if (inherits(layer$geom, c("GeomTile", "GeomRaster")) && inherits(layer$stat, "StatIdentity")) {
      numbers <- rlang::eval_tidy(fill, if (is.data.frame(layer$data)) layer$data else plot$data)
      if (is.numeric(numbers)) data$z <- numbers
    }
    kinds <- vapply(list(layer$geom, layer$stat, layer$position), function(part) setdiff(class(part), "")[1], "")
    list(kinds = kinds, data = Filter(is.atomic, as.list(data)))
  }, unname(plot$layers), unname(built$data))
  panels <- lapply(seq_len(nrow(layout$layout)), function(i) {
    scales <- layout$get_scales(i)
    view <- layout$panel_params[[i]]
    list(
      cell = c(layout$layout$ROW[i], layout$layout$COL[i]), title = as.character(layout$layout$panel[i]),
      x = scale_of(scales$x, NULL), y = scale_of(scales$y, view$y.sec),
      ranges = as.numeric(c(view$x.range, view$y.range))
    )
  })
  theta <- as.character(plot$coordinates$theta)
  list(layers = layers, panels = panels, words = words(table), theta = theta, inset = inherits(plot, "inset_patch"))
}

plots_in <- function(plot) {
  if (inherits(plot, "patchwork")) {
    count <- length(plot$patches$plots) + !inherits(plot, "plot_filler")
    return(do.call(c, lapply(seq_len(count), function(i) plots_in(plot[[i]]))))
  }
  if (inherits(plot, "wrapped_patch")) return(list(list(note = words(list(grobs = attr(plot, "grobs"))))))
  list(one_plot(plot, alone = FALSE))
}

drawing <- function(script) {
  ragg::agg_png(tempfile(), 320, 240, res = 40)
  on.exit(dev.off())
  plot <- eval(parse(script, encoding = "UTF-8"), new.env())
  if (!inherits(plot, "patchwork")) return(list(plots = list(one_plot(plot, alone = TRUE))))
  table <- patchworkGrob(plot)
  grid::grid.draw(table)
  if (nzchar(Sys.getenv("ONLY_RUN"))) return(list(plots = list()))
  layout <- plot$patches$layout
  list(
    plots = plots_in(plot), words = words(table), columns = as.numeric(layout$ncol),
    rows = as.numeric(layout$design$t), lefts = as.numeric(layout$design$l)
  )
}

for (script in commandArgs(TRUE)) {
  failed <- function(condition) list(error = conditionMessage(condition))
  cat(json(tryCatch(drawing(script), error = failed, warning = failed, message = failed)), "\n")
}
