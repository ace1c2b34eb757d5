# Names the calls behind a built plot. As in real documents, geom_col counts as bar, geom_label as text, and an
# annotation as the geom that it draws.

LABEL_OF_STAT <- c(
  StatBin2d = "bin2d", StatSum = "count", StatQq = "qq", StatQqLine = "qq", StatContourFilled = "contour",
  StatDensity2d = "density_2d", StatDensity2dFilled = "density_2d"
)
LABEL_OF_GEOM <- c(GeomCol = "bar", GeomLabel = "text")

layer_label <- function(layer, drawn) {
  geom <- class(layer$geom)[1]
  stat <- class(layer$stat)[1]
  if (nrow(drawn) == 0) stop(geom, " drew nothing")
  if (stat %in% names(LABEL_OF_STAT)) return(LABEL_OF_STAT[[stat]])
  if (stat == "StatBin") return(if (geom == "GeomBar") "histogram" else "freqpoly")
  if (geom == "GeomPoint" && inherits(layer$position, "PositionJitter")) return("jitter")
  # From ggplot2 4, geom_errorbarh is a flipped geom_errorbar.
  if (geom == "GeomErrorbar" && isTRUE(drawn$flipped_aes[1])) return("errorbarh")
  if (geom %in% names(LABEL_OF_GEOM)) return(LABEL_OF_GEOM[[geom]])
  tolower(sub("^Geom", "", geom))
}

plot_labels <- function(built) {
  plot <- built$plot
  unique(c(
    unlist(Map(layer_label, plot$layers, built$data)),
    if (inherits(plot$coordinates, "CoordFlip")) "coord_flip",
    if (inherits(plot$coordinates, "CoordPolar")) "coord_polar",
    if (!inherits(plot$facet, "FacetNull")) "facet"
  ))
}
