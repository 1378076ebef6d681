// The first screen: a dish, a photo, and a look.

import { $, action, api, button, dishName, follower, say, title } from "./common.js";

const MAX_PHOTO = 30e6;
const GENERIC = { name: "", states: { basic: 0.32, standard: 0.45, extended: 0.66 } };

export function setUpChoice(oven, started) {
  const showLook = follower($("look"));
  const dish = () => oven.dishes.find((each) => each.name === $("dish").value) ?? GENERIC;
  const query = () => new URLSearchParams(dish().name ? { dish: dish().name } : {});
  let preview;

  function slid() {
    const level = Number($("level").value);
    const state = Object.keys(dish().states).find((name) => dish().states[name] === level);
    $("level-name").textContent = `Doneness ${level.toFixed(2)}${state ? `, ${state}` : ""}`;
    for (const each of $("states").children) each.ariaPressed = each.textContent.toLowerCase() === state;
    if (!preview) return;
    const drawn = preview.dish === dish().name && preview.looks.find((look) => look.doneness === level);
    showLook(drawn ? drawn.picture : `api/previews/${preview.id}?doneness=${level}&${query()}`);
  }

  function slideTo(level) {
    $("level").value = level;
    slid();
  }

  function chosen() {
    localStorage.dish = dish().name;
    $("suggestion").hidden = true;
    $("limit").hidden = Boolean(dish().name);
    say("choose-warning", dish().warning);
    const states = Object.entries(dish().states);
    $("states").replaceChildren(...states.map(([state, level]) => button(title(state), () => slideTo(level))));
    slideTo(dish().states.standard ?? states[(states.length - 1) >> 1][1]);
  }

  async function previewOf(path, photo, anyway = false) {
    $("anyway").hidden = true;
    $("anyway").onclick = action(() => previewOf(path, photo, true));
    try {
      preview = { dish: dish().name, ...(await api("POST", `${path}?anyway=${anyway}&${query()}`, photo)) };
    } catch (error) {
      $("anyway").hidden = !error.cause?.no_food;
      throw error;
    }
    [$("look").hidden, $("invite").hidden] = [false, true];
    $("suggestion").hidden = !preview.suggestion;
    $("suggestion").textContent = `${dishName(preview.suggestion)}? Tap if so.`;
    slid();
  }

  $("dish").append(new Option("Something else", ""), ...oven.dishes.map(({ name }) => new Option(dishName(name), name)));
  $("dish").value = oven.dishes.some(({ name }) => name === localStorage.dish) ? localStorage.dish : "";
  $("dish").onchange = chosen;
  $("suggestion").onclick = () => {
    $("dish").value = preview.suggestion;
    chosen();
  };
  $("level").oninput = slid;
  $("photo").onchange = action(async () => {
    const [photo] = $("photo").files;
    if (photo?.size > MAX_PHOTO) throw new Error(`The photo is too large: the limit is ${MAX_PHOTO / 1e6} MB`);
    if (photo) await previewOf("previews", photo);
  });
  $("snapshot").onclick = action(() => previewOf("previews/camera"));
  $("start").onclick = action(async () => {
    const limit = dish().name ? { dish: dish().name } : { max_time: `${$("minutes").value}m` };
    started(await api("POST", "cook", { until: Number($("level").value), ...limit }));
  });
  $("snapshot").hidden = $("start").hidden = !oven.camera;
  const ending = oven.switch ? "cooksight turns it off." : "Keep this page open: it will call you to turn it off.";
  say("promise", oven.camera ? `You turn the oven on, and stay near. ${ending}` : "To watch a cook, configure a camera.");
  chosen();
}
