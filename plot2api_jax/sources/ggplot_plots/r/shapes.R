# Where the parts of a drawn plot lie. A shape is a line of text: its part, its width and its points, in pixels.

# The part that a gtable cell's words are, by the start of the cell's name.
ROLE_OF_CELL <- c(
  "axis-b" = "x_tick", "axis-t" = "x_tick", "axis-l" = "y_tick", "axis-r" = "y_tick", xlab = "x_label",
  ylab = "y_label", title = "title", strip = "title", subtitle = "note", caption = "note", "label-" = "entry"
)
# The part that a layer's filled shapes and strokes are, by the layer's label. Its points are always points.
FILL_OF_LAYER <- c(
  bar = "bar", histogram = "bar", rect = "bar", boxplot = "box", crossbar = "box", violin = "violin", tile = "cells",
  raster = "cells", bin2d = "cells", area = "area", ribbon = "area", smooth = "area", density = "area",
  polygon = "area", map = "area", sf = "area"
)
STROKE_OF_LAYER <- c(
  line = "line", path = "line", step = "line", freqpoly = "line", quantile = "line", qq = "line", smooth = "line",
  density = "line", area = "line", sf = "line", abline = "line", segment = "line", hline = "reference",
  vline = "reference", errorbar = "error", errorbarh = "error", linerange = "error", pointrange = "error",
  boxplot = "error"
)
FIELDS <- c("contour", "density_2d", "hex", "spoke")

# Pixels from the picture's top left, one row for each point of the current viewport.
pixels <- function(x, y) {
  inches <- grid::deviceLoc(x, y, valueOnly = TRUE)
  cbind(inches$x, dev.size("in")[2] - inches$y) * DPI
}
within_viewport <- function(x, y) pixels(unit(x, "npc"), unit(y, "npc"))
square <- function(low = 0, high = 1) within_viewport(c(low, low, high, high), c(low, high, high, low))
extent <- function(points) c(diff(range(points[, 1])), diff(range(points[, 2])))

shape <- function(part, points, width = 0) {
  points <- points[is.finite(rowSums(points)), , drop = FALSE]
  if (nrow(points)) paste(part, round(width, 1), paste(round(t(points), 1), collapse = " "))
}

# The corners of boxes that are justified and turned about their anchors, as grid places rectangles and text.
boxes <- function(grob, width, height, degrees = 0, margin = 0) {
  anchors <- pixels(grob$x, grob$y)
  sizes <- cbind(
    anchors, width, height, grid::resolveHJust(grob$just, grob$hjust), grid::resolveVJust(grob$just, grob$vjust),
    degrees * pi / 180
  )
  lapply(seq_len(nrow(sizes)), function(i) {
    box <- sizes[i, ]
    along <- (c(0, 0, 1, 1) - box[5]) * box[3]
    up <- (c(-margin, 1 + margin / 2, 1 + margin / 2, -margin) - box[6]) * box[4]
    cbind(box[1] + along * cos(box[7]) - up * sin(box[7]), box[2] - along * sin(box[7]) - up * cos(box[7]))
  })
}
across <- function(width) grid::convertWidth(width, "in", TRUE) * DPI
upwards <- function(height) grid::convertHeight(height, "in", TRUE) * DPI

words_of <- function(grob, roles) {
  if (!inherits(grob, "text") || !length(grob$label)) return(NULL)
  widths <- across(grid::stringWidth(grob$label))
  corners <- boxes(grob, widths, upwards(grid::stringHeight("M")), grob$rot, margin = 0.3)
  unlist(Map(shape, roles, corners)[widths > 0])
}

# The polygons or polylines of a grob.
pieces <- function(grob) {
  if (inherits(grob, c("rect", "rastergrob"))) return(boxes(grob, across(grob$width), upwards(grob$height)))
  if (inherits(grob, "segments")) {
    ends <- cbind(pixels(grob$x0, grob$y0), pixels(grob$x1, grob$y1))
    return(lapply(seq_len(nrow(ends)), function(i) matrix(ends[i, ], 2, byrow = TRUE)))
  }
  if (!inherits(grob, c("polygon", "pathgrob", "polyline", "lines"))) return(NULL)
  id <- if (is.null(grob$id.lengths)) grob$id else rep(seq_along(grob$id.lengths), grob$id.lengths)
  points <- pixels(grob$x, grob$y)
  split.data.frame(points, if (is.null(id)) rep(1, nrow(points)) else id)
}

visible <- function(colours) any(col2rgb(c(colours, NA), alpha = TRUE)[4, ] > 0)
clamped <- function(points, panel) {
  cbind(pmin(pmax(points[, 1], panel[1, 1]), panel[3, 1]), pmin(pmax(points[, 2], panel[3, 2]), panel[1, 2]))
}
is_inside <- function(points, panel) rowSums(abs(points - clamped(points, panel))) < 0.5

# What a panel shows of a stroke that may run out of it.
clipped <- function(points, panel) {
  points <- points[is.finite(rowSums(points)), , drop = FALSE]
  if (nrow(points) < 2 || all(is_inside(points, panel))) return(points)
  finer <- apply(points, 2, function(values) approx(values, n = 40 + 4 * length(values))$y)
  finer[is_inside(finer, panel), , drop = FALSE]
}

filled_parts <- function(layer, points, panel) {
  part <- FILL_OF_LAYER[[layer$label]]
  if (part != "bar") return(part)
  if (layer$polar) return("wedge")
  if (layer$label == "rect" && any(extent(points) > extent(panel) - 1)) return("strip")
  lying <- if (layer$label == "rect") diff(extent(points)) < 0 else layer$lying
  c(if (lying) "lying_bar" else "bar", if (layer$label == "histogram") "histogram")
}

marks_of <- function(grob, layer, panel) {
  label <- layer$label
  style <- grid::get.gpar()
  if (inherits(grob, "text")) return(words_of(grob, ifelse(grepl("^[-0-9.e+]+$", grob$label), "value", "note")))
  if (inherits(grob, c("points", "circle"))) {
    # R's symbols are three quarters as wide as their font size.
    diameters <- if (inherits(grob, "circle")) 2 * across(grob$r) else grob$gp$fontsize * 0.75 * DPI / 72 + style$lwd[1]
    centres <- pixels(grob$x, grob$y)
    return(paste("point", round(diameters, 1), centres[, 1], centres[, 2])[which(is_inside(centres, panel))])
  }
  paths <- pieces(grob)
  if (!length(paths)) return(NULL)
  if (label %in% FIELDS) {
    points <- clamped(na.omit(do.call(rbind, paths)), panel)
    return(shape("field", points[chull(points), , drop = FALSE]))
  }
  if (inherits(grob, c("rect", "rastergrob", "polygon", "pathgrob"))) {
    hollow <- label %in% c("density", "area", "ribbon", "smooth") && !visible(grob$gp$fill)
    if (hollow || !label %in% names(FILL_OF_LAYER)) return(NULL)
    return(unlist(lapply(paths, function(points) {
      points <- clamped(points, panel)
      if (isTRUE(min(extent(points)) > 0.2)) lapply(filled_parts(layer, points, panel), shape, points)
    })))
  }
  pointer <- label == "segment" && !is.null(grob$arrow)
  if (pointer || !label %in% names(STROKE_OF_LAYER) || !visible(grob$gp$col)) return(NULL)
  unlist(lapply(paths, function(points) {
    points <- clipped(points, panel)
    if (nrow(points) < 2) return(NULL)
    stem <- label == "segment" && min(extent(points)) < 0.5
    shape(if (stem) "error" else STROKE_OF_LAYER[[label]], points, max(1, style$lwd[1]))
  }))
}

# grid does not register the default methods of these generics, so they are found only from inside it.
with_context <- local(function(grob) makeContext(grob), asNamespace("grid"))
with_content <- local(function(grob) makeContent(grob), asNamespace("grid"))

# Calls `visit` on a grob, with the viewports and settings that grid draws it in.
inside <- function(grob, visit) {
  depth <- function() if (is.null(path <- grid::current.vpPath())) 0 else grid::depth(path)
  before <- depth()
  grob <- with_context(grob)
  if (inherits(grob$vp, "vpPath")) grid::downViewport(grob$vp) else if (!is.null(grob$vp)) grid::pushViewport(grob$vp)
  if (length(grob$gp) && !inherits(grob, "gTree")) {
    # Native units need the scales of the viewport that is there.
    outer <- grid::current.viewport()
    first <- do.call(grid::gpar, lapply(unclass(grob$gp)[setdiff(names(grob$gp), "fill")], head, 1))
    grid::pushViewport(grid::viewport(gp = first, xscale = outer$xscale, yscale = outer$yscale))
  }
  on.exit(if (depth() > before) grid::upViewport(depth() - before))
  visit(grob)
}

children <- function(grob) grob$children[grob$childrenOrder]

each_cell <- function(table, visit) {
  unlist(lapply(seq_along(table$grobs), function(i) {
    if (inherits(table$grobs[[i]], "zeroGrob")) return(NULL)
    cell <- table$layout[i, ]
    grid::pushViewport(grid::viewport(layout.pos.row = cell$t:cell$b, layout.pos.col = cell$l:cell$r))
    on.exit(grid::upViewport())
    visit(table$grobs[[i]], cell$name)
  }))
}

each_leaf <- function(grob, visit) {
  if (inherits(grob, "zeroGrob")) return(NULL)
  inside(grob, function(grob) {
    if (inherits(grob, "gtable")) return(each_cell(grob, function(child, name) each_leaf(child, visit)))
    if (!inherits(grob, "gTree")) return(visit(grob))
    # A box plot's median is no whisker.
    boxed <- startsWith(grob$name, "geom_crossbar")
    unlist(lapply(Filter(function(child) !(boxed && inherits(child, "segments")), children(with_content(grob))),
                  each_leaf, visit))
  })
}

panel_shapes <- function(grob, layers, coordinates) {
  panel <- square()
  polar <- inherits(coordinates, "CoordPolar")
  # A panel holds its grid, a facet's background, the layers, a facet's foreground and, if polar, the angles' names.
  drawn <- children(grob)
  marks <- Map(function(child, layer) each_leaf(child, function(leaf) marks_of(leaf, layer, panel)),
               drawn[2 + seq_along(layers)], layers)
  if (!polar) return(c(shape("axes", panel), unlist(marks)))
  turns <- seq(0, 2 * pi, length.out = 48)
  c(
    shape("axes", square(0.1, 0.9)), unlist(marks),
    if (coordinates$theta == "x") shape("polar", within_viewport(0.5 + 0.4 * cos(turns), 0.5 + 0.4 * sin(turns))),
    each_leaf(drawn[[length(drawn)]], function(leaf) words_of(leaf, "x_tick"))
  )
}

plot_shapes <- function(built, table) {
  coordinates <- built$plot$coordinates
  layers <- Map(function(layer, drawn) list(
    label = layer_label(layer, drawn), polar = inherits(coordinates, "CoordPolar"),
    lying = xor(isTRUE(drawn$flipped_aes[1]), inherits(coordinates, "CoordFlip"))
  ), built$plot$layers, built$data)
  cell_shapes <- function(grob, name) {
    role <- c(ROLE_OF_CELL[startsWith(name, names(ROLE_OF_CELL))], if (name == "label") "y_tick")
    if (length(role)) return(each_leaf(grob, function(leaf) words_of(leaf, role[[1]])))
    if (startsWith(name, "panel")) return(inside(grob, function(grob) panel_shapes(grob, layers, coordinates)))
    if (name == "bar") return(shape("colour_bar", square()))
    if (grepl("^key.*-(1|bg)$", name)) return(shape("key", square()))
    if (inherits(grob, "gtable")) inside(grob, function(table) {
      c(if (any(startsWith(table$layout$name, "key"))) shape("legend", square()), each_cell(table, cell_shapes))
    })
  }
  unname(cell_shapes(table, "layout"))
}
