// Which screen shows. The cook runs on the server, and this page only asks after it.

import { setUpChoice } from "./choose.js";
import { $, action, api, say } from "./common.js";
import { ring, showCook } from "./cook.js";
import { listCooks } from "./past.js";
import { listRecipes, setUpRecipes } from "./recipes.js";

let status = { phase: "idle" };
const RECIPES = ["shelf", "recipe", "reading"];
let [browsing, lastRecipes, misses, ready] = [null, "shelf", 0, false];

let isCookLost = false;

// The server restarted and knows nothing of the cook, as when its disk was full, so the page raises the alarm itself.
function loseCook() {
  isCookLost = true;
  const alarm = status.phase === "calling" ? status.alarm : "Check the food, and turn the oven off yourself.";
  const outcome = status.outcome ?? "cooksight restarted and lost this cook";
  status = { ...status, phase: "calling", alarm, outcome, frame: null, anchor: null };
}

function show() {
  const over = status.phase === "idle" || (status.phase === "ended" && !status.alarm && sessionStorage.dismissed === String(status.cook));
  const screen = browsing && !status.alarm ? browsing : over ? "choose" : "cook";
  for (const id of ["choose", "cook", "past", ...RECIPES]) $(id).hidden = id !== screen;
  const tab = screen === "past" ? "past" : RECIPES.includes(screen) ? "shelf" : "cook";
  for (const id of ["cook", "shelf", "past"]) $(`to-${id}`).ariaCurrent = id === tab;
  if (screen === "cook") showCook(status);
}

function started(first) {
  status = first;
  go(null);
}

function go(screen) {
  browsing = screen;
  if (RECIPES.includes(screen)) lastRecipes = screen;
  show();
  scrollTo(0, 0);
}

async function connect() {
  const token = location.hash.slice(1);
  if (token) await api("POST", "session", null, { Authorization: `Bearer ${token}` });
  history.replaceState(null, "", location.pathname);
  setUpChoice(await api("GET", "oven"), started);
  ready = true;
}

async function poll() {
  try {
    if (!ready) await connect();
    const next = await api("GET", "cook");
    if (next.phase !== "idle") isCookLost = false;
    else if (["cooking", "calling"].includes(status.phase) && !isCookLost) loseCook();
    if (!isCookLost) status = next;
    if (misses) say("trouble", null);
    misses = 0;
    show();
  } catch (error) {
    if (++misses > 2 || !ready) say("trouble", error.message);
  }
  // Silence from the server during a cook is an alarm too.
  if (status.phase !== "idle" && (status.alarm || (misses > 10 && status.phase === "cooking"))) ring();
  setTimeout(poll, 1000);
}

$("to-cook").onclick = () => started(status);
$("to-past").onclick = action(async () => {
  await listCooks(started);
  go("past");
});
// From the oven, the tab goes back to the step that was open. A second tap goes to the list.
$("to-shelf").onclick = action(async () => {
  const screen = RECIPES.includes(browsing) ? "shelf" : lastRecipes;
  if (screen === "shelf") await listRecipes();
  go(screen);
});
setUpRecipes(go, started);
$("cancel").onclick = action(() => confirm("Stop this cook now?") && api("DELETE", "cook"));
$("acknowledge").onclick = action(async () => {
  await api("POST", "cook/acknowledge");
  if (isCookLost) status = { phase: "idle" };
  isCookLost = false;
});
$("another").onclick = () => {
  sessionStorage.dismissed = status.cook;
  show();
};
poll();
