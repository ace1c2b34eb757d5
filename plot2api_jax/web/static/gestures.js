// Turns a mouse, a pen, a finger or the keyboard into one kind of gesture: begin, move, then end or cancel.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const [STEP, SMALL_STEP] = [0.04, 0.01];
const KEYBOARD = { id: "keyboard" };
// For this long after a pen was near, a touch is the hand that holds it.
const PALM_MS = 2000;

export const clamp = (value, low = 0, high = 1) => Math.min(high, Math.max(low, value));

/**
 * Gestures start anywhere in `frame`. Points are fractions of `area`, and may lie outside it.
 * `hover` tells where the cursor is, or null, and whether it is the keyboard's. Returns a function that cancels.
 */
export function watchGestures(frame, area, { begin, move, end, cancel, hover }) {
  let owner = null; // while one pointer draws, a second finger or a resting palm is ignored
  let cursor = [0.1, 0.1];
  let penSeen = -Infinity;

  function start(by, at) {
    owner = by;
    begin(at, by === KEYBOARD);
  }

  function stop(id, how) {
    if (!owner || owner.id !== id) return;
    owner = null;
    how();
  }

  function place({ clientX, clientY }) {
    const box = area.getBoundingClientRect();
    return [(clientX - box.left) / box.width, (clientY - box.top) / box.height];
  }

  for (const type of ["pointerdown", "pointermove", "pointerup"]) {
    addEventListener(type, (event) => {
      if (event.pointerType !== "pen") return;
      penSeen = event.timeStamp;
      if (owner?.type === "touch") stop(owner.id, cancel); // the palm came down first
    }, true);
  }
  frame.addEventListener("pointerdown", (event) => {
    stop(KEYBOARD.id, end);
    if (owner || event.button !== 0 || (event.pointerType === "touch" && event.timeStamp - penSeen < PALM_MS)) return;
    frame.setPointerCapture(event.pointerId);
    start({ id: event.pointerId, type: event.pointerType }, place(event));
    hover(place(event), false);
  });
  frame.addEventListener("pointermove", (event) => {
    if (owner && owner.id !== event.pointerId) return;
    const between = event.getCoalescedEvents?.() ?? [];
    if (owner) for (const each of between.length ? between : [event]) move(place(each));
    hover(place(event), false);
  });
  frame.addEventListener("pointerleave", () => hover(null, false));
  frame.addEventListener("pointerup", (event) => stop(event.pointerId, end));
  frame.addEventListener("pointercancel", (event) => stop(event.pointerId, cancel));

  area.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in ARROWS) {
      const step = event.shiftKey ? SMALL_STEP : STEP;
      cursor = cursor.map((value, axis) => clamp(value + ARROWS[event.key][axis] * step));
      if (owner === KEYBOARD) move(cursor);
    } else if (event.key === " " || event.key === "Enter") {
      if (!event.repeat && !owner) start(KEYBOARD, cursor);
      else if (!event.repeat) stop(KEYBOARD.id, end);
    } else {
      return;
    }
    event.preventDefault();
    hover(cursor, true);
  });
  area.addEventListener("focus", () => area.matches(":focus-visible") && hover(cursor, true));
  area.addEventListener("blur", () => {
    stop(KEYBOARD.id, end);
    hover(null, true);
  });
  const drop = () => stop(owner?.id, cancel);
  addEventListener("keydown", (event) => event.key === "Escape" && drop());
  return drop;
}
