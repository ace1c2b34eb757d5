// Turns a mouse, a pen, a finger or the keyboard into one kind of gesture: begin, move, then end or cancel.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const [STEP, SMALL_STEP] = [0.04, 0.01];
const KEYBOARD = "keyboard";

const clamp = (value) => Math.min(1, Math.max(0, value));

/** `point` tells where the keyboard's cursor is, or null when it is not in use. */
export function watchGestures(area, { begin, move, end, cancel, point }) {
  let owner = null; // while one pointer draws, a second finger or a resting palm is ignored
  let cursor = [0.1, 0.1];

  function start(by, at) {
    owner = by;
    begin(at);
  }

  function stop(by, how) {
    if (owner !== by) return;
    owner = null;
    how();
  }

  function place({ clientX, clientY }) {
    const box = area.getBoundingClientRect();
    return [clamp((clientX - box.left) / box.width), clamp((clientY - box.top) / box.height)];
  }

  area.addEventListener("pointerdown", (event) => {
    stop(KEYBOARD, end);
    if (owner !== null || event.button !== 0) return;
    point(null);
    area.setPointerCapture(event.pointerId);
    start(event.pointerId, place(event));
  });
  area.addEventListener("pointermove", (event) => {
    if (owner !== event.pointerId) return;
    const between = event.getCoalescedEvents?.() ?? [];
    for (const each of between.length ? between : [event]) move(place(each));
  });
  area.addEventListener("pointerup", (event) => stop(event.pointerId, end));
  area.addEventListener("pointercancel", (event) => stop(event.pointerId, cancel));

  area.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in ARROWS) {
      const step = event.shiftKey ? SMALL_STEP : STEP;
      cursor = cursor.map((value, axis) => clamp(value + ARROWS[event.key][axis] * step));
      if (owner === KEYBOARD) move(cursor);
    } else if (event.key === " " || event.key === "Enter") {
      if (!event.repeat && owner === null) start(KEYBOARD, cursor);
      else if (!event.repeat) stop(KEYBOARD, end);
    } else if (event.key === "Escape") {
      stop(owner ?? KEYBOARD, cancel);
    } else {
      return;
    }
    event.preventDefault();
    point(cursor);
  });
  area.addEventListener("focus", () => area.matches(":focus-visible") && point(cursor));
  area.addEventListener("blur", () => {
    stop(KEYBOARD, end);
    point(null);
  });
}
