// The cooking view: one step at a time, and the oven where a step uses it.

import { $, action, api, say, title } from "./common.js";

export function read({ plan, oven, bakes }, path, picture, go, started) {
  function turnTo(place) {
    const step = plan.steps[place];
    say("reading-place", [plan.title, step.section, `step ${place + 1} of ${plan.steps.length}`].filter(Boolean).join(" · "));
    say("reading-text", step.text);
    say("reading-oven", oven[place] && `${title(oven[place])}. You turn the oven on, and stay near.`);
    $("reading-figure").hidden = !picture(place);
    if (picture(place)) $("reading-picture").src = picture(place);
    const bake = bakes[place];
    const isContinuation = bakes.slice(0, place).some((earlier) => earlier?.steps.includes(place + 1));
    say("cook-along", bake && (isContinuation ? "Go on with the bake" : bake.timer ? "It is in: start the timer" : "It is in: watch it"));
    $("bake-limit").hidden = !bake?.needs_time;
    $("bake-minutes").value = "";
    $("cook-along").onclick = action(async () => {
      const minutes = $("bake-minutes").value;
      if (bake.needs_time && !minutes && !isContinuation) throw new Error("Give the time in minutes first.");
      started(await api("POST", `${path}/steps/${place + 1}/cook`, minutes ? { max_time: `${minutes}m` } : null));
    });
    [$("previous").disabled, $("next").disabled] = [place === 0, place === plan.steps.length - 1];
    [$("previous").onclick, $("next").onclick] = [() => turnTo(place - 1), () => turnTo(place + 1)];
  }
  $("overview").onclick = () => go("recipe");
  turnTo(0);
  go("reading");
}
