# Everything that does not depend on the recipe: size, theme, palettes, titles, legend and facets.

# The nearest relative of R's usual Helvetica; Liberation Sans stands in for it on Linux.
SANS <- "Arial"
update_geom_defaults("text", list(family = SANS))
update_geom_defaults("label", list(family = SANS))

THEMES <- c(grey = 56, bw = 13, minimal = 15, classic = 11, light = 4, linedraw = 2, dark = 1, void = 1)
PALETTES <- list(
  c("#E69F00", "#56B4E9", "#009E73", "#F0E442", "#0072B2", "#D55E00", "#CC79A7", "#999999"),
  c("darkorange", "purple", "cyan4", "grey40"), c("#69b3a2", "#404080", "tomato"), c("black", "red", "blue"),
  c("#00AFBB", "#E7B800", "#FC4E07"), c("grey20", "grey50", "grey75"), c("#264653", "#2a9d8f", "#e9c46a", "#e76f51")
)

figure_size <- function(shape) {
  if (identical(shape, "strip")) return(c(between(6, 8), between(1.6, 3.2)))
  if (identical(shape, "square") && chance(0.4)) return(rep(between(5, 7), 2))
  pick(
    list(c(7, 5), c(6, 3.71), c(7, 4.33), c(7, 7), c(5, 5), c(7, 4), c(8, 4), c(4, 3.5), c(8, 6), c(4.5, 6), c(10, 6)),
    c(40, 14, 10, 6, 4, 5, 5, 5, 4, 2, 3)
  )
}

has_white_guide <- function(plot) {
  white <- function(layer) identical(layer$aes_params$colour, "white")
  any(vapply(plot$layers, function(layer) inherits(layer$geom, c("GeomHline", "GeomVline")) && white(layer), TRUE))
}

random_theme <- function(shape, needs_grey) {
  bare <- !is.null(shape) && shape %in% c("map", "diagram") && chance(0.3)
  name <- if (needs_grey) "grey" else if (bare) "void" else pick(names(THEMES), THEMES)
  size <- pick(c(11, 9, 14, 18), c(74, 6, 12, 8))
  family <- pick(c(SANS, "serif", "Arial Narrow", "sans"), c(84, 4, 5, 7))
  base <- remembered(paste(name, size, family), get(paste0("theme_", name))(base_size = size, base_family = family))
  changes <- c(
    maybe(if (needs_grey) 0.85 else 0.15, list(panel.grid = element_blank())),
    maybe(0.08, list(panel.grid.minor = element_blank())),
    maybe(0.42, list(legend.position = pick(c("none", "bottom", "top"), c(8, 2, 1)))),
    maybe(0.04, list(axis.text.x = element_text(angle = pick(c(45, 90)), hjust = 1))),
    maybe(0.04, list(plot.background = element_rect(fill = pick(c("#f5f5f2", "#fdf6e3", "#d5e4eb")), colour = NA))),
    maybe(0.2, list(plot.title = element_text(face = "bold", hjust = pick(c(0, 0.5)))))
  )
  if (name != "void" && chance(0.012)) {
    night <- element_rect(fill = pick(c("grey10", "#22223b")), colour = NA)
    pale <- element_text(colour = "grey85")
    changes[c("plot.background", "legend.background", "text", "axis.text")] <- list(night, night, pale, pale)
    changes$panel.background <- element_rect(fill = "grey45", colour = NA)
  }
  if (is.null(changes)) base else base + do.call(theme, changes)
}

random_scale <- function(aesthetic, values) {
  if (is.factor(values)) {
    colours <- one_of(
      pick(PALETTES), scales::viridis_pal(option = pick(c("D", "D", "A", "C")), end = 0.9)(max(2, nlevels(values))),
      scales::brewer_pal(palette = pick(c("Set1", "Set1", "Set2", "Dark2", "Paired", "Spectral")))(8)
    )
    if (length(colours) < nlevels(values)) colours <- colorRampPalette(colours)(nlevels(values))
    return(scale_discrete_manual(aesthetic, values = colours))
  }
  scale_colour_gradientn(aesthetics = aesthetic, colours = one_of(
    scales::viridis_pal()(9), scales::viridis_pal()(9), scales::viridis_pal(option = pick(c("A", "B", "C")))(9),
    scales::brewer_pal(palette = pick(c("Spectral", "RdBu", "YlOrRd", "Blues", "Greens", "RdYlGn")))(7),
    c("white", ink()), c("blue", "white", "red"), terrain.colors(10)
  ))
}

# The column behind each aesthetic, or the expression where it is computed.
mapped_columns <- function(plot) {
  mappings <- c(list(plot$mapping), lapply(plot$layers, function(layer) layer$mapping))
  columns <- unlist(lapply(unname(mappings), function(mapping) vapply(mapping, rlang::as_label, character(1))))
  columns[!duplicated(names(columns))]
}

random_scales <- function(plot, columns) {
  binned <- any(vapply(plot$layers, function(layer) inherits(layer$stat, c("StatBin2d", "StatBinhex")), logical(1)))
  if (binned) columns["fill"] <- "z"
  lapply(intersect(c("colour", "fill"), names(columns)), function(aesthetic) {
    column <- columns[[aesthetic]]
    known <- column == "z" || column %in% names(plot$data)
    if (known && !plot$scales$has_scale(aesthetic)) random_scale(aesthetic, plot$data[[column]])
  })
}

axis_titles <- function(plot, columns) {
  titles <- c(
    attr(plot$data, "titles"), maybe(0.15, c(x = "x", y = "y")),
    setNames(sample(MEASURES, 3), c("x", "y", "z")), setNames(sample(GROUPINGS, 3), c("g", "h", "k"))
  )
  titles[c("lo", "hi")] <- titles[["y"]]
  renamed <- columns[columns %in% names(titles)]
  do.call(labs, as.list(setNames(titles[renamed], names(renamed))))
}

random_facets <- function(data) {
  if (inherits(data, "sf") || nlevels(data$f) > 4 || chance(0.6)) return(facet_wrap(~f))
  one_of(facet_grid(. ~ f), facet_grid(f ~ .), facet_wrap(~f, nrow = 1))
}

dress <- function(plot) {
  columns <- mapped_columns(plot)
  shape <- attr(plot$data, "shape")
  plot + list(
    if ("f" %in% names(plot$data) && inherits(plot$facet, "FacetNull")) random_facets(plot$data),
    maybe(if (identical(shape, "map")) 0.6 else 0.4, random_scales(plot, columns)),
    axis_titles(plot, columns),
    maybe(0.08, one_of(labs(x = NULL), labs(y = NULL), labs(x = NULL, y = NULL))),
    maybe(0.25, labs(title = headline(), subtitle = maybe(0.3, headline()), caption = maybe(0.2, "Source: survey"))),
    random_theme(shape, needs_grey = has_white_guide(plot))
  )
}
