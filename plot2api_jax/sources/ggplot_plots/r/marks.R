# Layers with the options that people commonly set, for the recipes to combine.

INKS <- c(
  "red", "red", "blue", "blue", "steelblue", "skyblue", "orange", "tomato", "darkgreen", "forestgreen", "purple",
  "grey50", "grey30", "firebrick", "#69b3a2", "#404080", "darkblue", "dodgerblue", "darkred", "#E69F00", "#0072B2"
)
PALE_INKS <- c("grey70", "grey80", "lightblue", "skyblue", "pink", "lightgreen", "wheat", "#69b3a2")

ink <- function(p = 1) maybe(p, pick(INKS))
paint <- function(p = 1) maybe(p, pick(c(INKS, PALE_INKS)))
stroke <- function(p = 0.4) maybe(p, log_between(0.4, 1.6))
veil <- function(p = 0.4) maybe(p, between(0.3, 0.8))
dashes <- function(p = 0.5) maybe(p, pick(c(2, 2, 2, 3, 5)))
arrow_head <- function() arrow(length = unit(between(0.15, 0.4), "cm"), type = pick(c("open", "open", "closed")))

# Calls `geom` without its NULL arguments. A mapped colour or fill wins over a fixed one.
mark <- function(geom, mapping = NULL, ...) {
  arguments <- Filter(Negate(is.null), list(...))
  do.call(geom, c(list(mapping = mapping), arguments[!names(arguments) %in% names(mapping)]))
}

dots <- function(mapping = NULL, geom = geom_point, ...) {
  mark(geom, mapping, colour = ink(0.25), size = maybe(0.45, log_between(0.6, 3)), alpha = veil(),
       shape = maybe(0.12, pick(c(1, 1, 21, 17, 15, 18))), ...)
}
big_dots <- function(mapping = NULL, ...) {
  mark(geom_point, mapping, colour = ink(0.4), size = maybe(0.8, between(1.8, 4.5)), ...)
}
strokes <- function(geom, mapping = NULL, ...) mark(geom, mapping, colour = ink(0.3), linewidth = stroke(), ...)

guide_line <- function(geom, ...) {
  if (chance(0.12)) return(geom(..., colour = "white", linewidth = between(1, 2)))
  do.call(geom, Filter(Negate(is.null), list(..., colour = ink(0.45), linetype = dashes(), linewidth = stroke(0.3))))
}
level_line <- function(at) guide_line(geom_hline, yintercept = at)
upright_line <- function(at) guide_line(geom_vline, xintercept = at)

trend <- function(mapping = NULL, straight = chance(0.55)) {
  mark(geom_smooth, mapping, method = if (straight) "lm" else "loess", formula = y ~ x, se = chance(0.65),
       colour = ink(0.3), linewidth = stroke(0.2))
}

note <- function(x, y) {
  annotate(pick(c("text", "text", "label")), x = x, y = y, label = remark(), size = between(3, 5.5))
}
part_way <- function(values, share = between(0.15, 0.85)) min(values) + share * diff(range(values))
by_colour <- function(p = 0.4) maybe(p, one_of(aes(colour = g), aes(colour = h)))
flip <- function(p) maybe(p, coord_flip())
