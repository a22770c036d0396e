// The open dice, as handles over the picture that a mouse, a finger or the keyboard can move.
import { die, sign } from "./dice.js";
import { h, update } from "./dom.js";
import { placed } from "./table.js";

const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const SMALLEST_DRAG_PX = 4;

const within = (share) => Math.min(1, Math.max(0, share));

// Gives the function that shows a status. `drop` gets a die's id and its new place, as shares of the picture.
export function makeDraggable(layer, drop) {
  let status, held = null;

  function handle(each) {
    const isHeld = held?.id === each.id;
    const what = each.role === "lost" ? "Lost die" : each.role === "paid" ? `Paid die of ${each.owner}` : `Die of ${each.owner}`;
    return h("button", {
      class: isHeld ? "handle held" : "handle", "data-key": each.id, style: placed(isHeld ? held : each, status.die_width * 1.4),
      "aria-label": `${what}: ${sign(each.face)}`, "aria-pressed": isHeld, "aria-describedby": "how-to-drag",
      onclick: (event) => event.detail === 0 && (isHeld ? putDown() : hold(each)), // Enter, Space or a screen reader
      onblur: () => isHeld && !held?.grip && queueMicrotask(() => hold(null)),
    }, isHeld && die(each.face));
  }

  function hold(what) {
    held = what && { ...what, roll: status.roll };
    update(layer, status.dice.map(handle));
  }

  function putDown() {
    const from = status.dice.find((each) => each.id === held.id);
    if (pixelsBetween(from, held) >= SMALLEST_DRAG_PX) drop(held.id, held.x, held.y);
    hold(null);
  }

  function pixelsBetween(one, other) {
    return Math.hypot((one.x - other.x) * layer.clientWidth, (one.y - other.y) * layer.clientHeight);
  }

  function pointer({ clientX, clientY }) {
    const box = layer.getBoundingClientRect();
    return { x: (clientX - box.left) / box.width, y: (clientY - box.top) / box.height };
  }

  layer.onpointerdown = (event) => {
    if (event.button !== 0 || !event.isPrimary) return;
    // On a small picture the handles overlap, so the one on top need not be the one that was meant.
    const at = pointer(event);
    const nearest = status.dice.reduce((one, other) => (pixelsBetween(one, at) <= pixelsBetween(other, at) ? one : other));
    layer.setPointerCapture(event.pointerId);
    hold({ ...nearest, grip: { x: nearest.x - at.x, y: nearest.y - at.y } });
  };
  layer.onpointermove = (event) => {
    if (!held?.grip || !event.isPrimary) return;
    const { x, y } = pointer(event);
    hold({ ...held, x: within(x + held.grip.x), y: within(y + held.grip.y) });
  };
  layer.onpointerup = (event) => held?.grip && event.isPrimary && putDown();
  layer.onpointercancel = () => hold(null);
  // The arrows and Escape are the referee's buttons, except while a die is held.
  layer.onkeydown = (event) => {
    const step = STEPS[event.key];
    if (!held || !(step || event.key === "Escape")) return;
    event.preventDefault();
    const down = (status.die_width * layer.clientWidth) / layer.clientHeight;
    hold(step ? { ...held, x: within(held.x + step[0] * status.die_width), y: within(held.y + step[1] * down) } : null);
  };

  return (newest) => {
    status = newest;
    hold(held?.roll === status.roll && status.dice.some((each) => each.id === held.id) ? held : null);
  };
}
