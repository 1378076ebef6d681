// Past cooks: look through one, mark its states, or cook it again.

import { $, action, api, button, clock, dishName, follower, title } from "./common.js";

const PAGE = 20;

function describeTarget({ doneness, state }) {
  if (doneness === null) return "Stops at the look of your photo";
  return `Stops at ${state ? `${state}, ` : ""}doneness ${doneness.toFixed(2)} (generated)`;
}

function entry(cook, started) {
  const node = $("past-cook").content.cloneNode(true);
  const [path, slider] = [`cooks/${encodeURIComponent(cook.name)}`, node.querySelector("input")];
  const [showFrame, place] = [follower(node.querySelector("figure img")), node.querySelector("label span")];
  const last = cook.frames - 1;
  const when = new Date(1000 * cook.started).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  node.querySelector("summary img").src = `api/${path}/frames/${last}`;
  node.querySelector("b").textContent = `${dishName(cook.dish)}, ${clock(cook.seconds)}`;
  node.querySelector("small").textContent = `${when}. ${cook.outcome}.`;

  const marks = [...new Set(["basic", "standard", "extended", ...Object.keys(cook.states)])].map((state) => {
    const toggle = async () => {
      const frame = cook.states[state] === slider.valueAsNumber ? null : slider.valueAsNumber;
      cook.states = await api("PATCH", `${path}/states`, { [state]: frame });
      slid();
    };
    return [state, button("", action(toggle))];
  });

  function slid() {
    place.textContent = `Frame ${slider.value} of ${last}`;
    showFrame(`api/${path}/frames/${slider.value}`);
    for (const [state, control] of marks) {
      control.ariaPressed = state in cook.states;
      control.textContent = state in cook.states ? `${title(state)} ${cook.states[state]}` : title(state);
    }
  }

  Object.assign(slider, { max: last, value: last, oninput: slid });
  node.querySelector(".row").append(...marks.map(([, control]) => control));
  const repeat = node.querySelector(".repeat");
  repeat.hidden = !cook.target;
  if (cook.target) repeat.querySelector("figcaption").textContent = describeTarget(cook.target);
  node.querySelector("details").ontoggle = () => {
    slid();
    if (cook.target) repeat.querySelector("img").src = `api/${path}/target.jpg`;
  };
  node.querySelector(".main").onclick = action(async () => started(await api("POST", `${path}/again`)));
  return node;
}

export async function listCooks(started, skip = 0) {
  const cooks = await api("GET", `cooks?skip=${skip}`);
  $("cooks")[skip ? "append" : "replaceChildren"](...cooks.map((cook) => entry(cook, started)));
  $("no-cooks").hidden = $("cooks").children.length > 0;
  $("older").hidden = cooks.length < PAGE;
  $("older").onclick = action(() => listCooks(started, skip + PAGE));
}
