// The running cook: its pictures, its curve and its alarm.

import { $, clock, dishName, list, say } from "./common.js";

const VIEWS = { dark: "The oven is dark", disturbed: "Waiting for a clear view", no_food: "No food in view", monochrome: "The camera is in night mode" };
let audio;

// A browser plays sound only after a touch.
addEventListener("click", () => {
  (audio ??= new AudioContext()).resume();
  navigator.wakeLock?.request().catch(() => {});
});

export function ring() {
  navigator.vibrate?.(300);
  for (const delay of audio?.state === "running" ? [0, 0.2, 0.4] : []) {
    const tone = new OscillatorNode(audio, { frequency: 1320 });
    tone.connect(audio.destination);
    tone.start(audio.currentTime + delay);
    tone.stop(audio.currentTime + delay + 0.12);
  }
}

function headline({ outcome, view, eta, progress, timer }) {
  if (outcome) return outcome;
  if (timer) return `${clock(eta ?? 0)} left`;
  if (view !== "clear") return VIEWS[view] ?? "Waiting for the camera";
  if (eta === null) return progress > 0.1 ? "Cooking" : "Warming up";
  return eta < 60 ? "Under a minute left" : `About ${Math.round(eta / 60)} min left`;
}

function picture(id, version, cook) {
  const url = `api/cook/${id}.jpg?${new URLSearchParams({ cook, version })}`;
  if (version === null) $(id).removeAttribute("src");
  else if ($(id).getAttribute("src") !== url) $(id).src = url;
}

export function showCook(status) {
  const cooking = status.phase === "cooking";
  say("headline", headline(status));
  const limit = cooking ? `, at most ${clock(status.max_time)}` : "";
  const advice = status.phase === "ended" ? ` · ${status.advice}` : "";
  const mute = cooking && !audio ? " · tap to allow sound" : "";
  say("subline", `${dishName(status.dish)} · ${clock(status.time)}${limit}${advice}${mute}`);
  say("alarm", status.alarm);
  say("cook-warning", status.warning);
  $("acknowledge").hidden = !status.alarm;
  $("cancel").hidden = !cooking;
  $("another").hidden = status.phase !== "ended";
  $("progress").value = status.progress;
  picture("live", status.frame, status.cook);
  picture("target", status.anchor, status.cook);
  list("notices", status.notices.filter((notice) => notice !== status.alarm));
  // An outcome that was kept through a restart has no pictures.
  $("pair").toggleAttribute("hidden", status.timer || (!cooking && status.frame === null));
  $("chart").toggleAttribute("hidden", status.timer || (!cooking && !status.curve.length));

  const span = Math.max(status.time + (status.eta ?? (cooking ? status.time : 0)), 1);
  const height = (doneness) => 130 - 100 * Math.min(doneness / (status.target || 1), 1.25);
  $("curve").setAttribute("points", status.curve.map(([time, level]) => `${4 + (332 * time) / span},${height(level)}`).join(" "));
  $("axis-end").textContent = clock(span);
}
