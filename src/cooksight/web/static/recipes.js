// The kept recipes, and one of them: its captions, its pictures and their drawing.

import { bindCaptionEditors, discardDrafts, requireSavedCaptions, saveDrafts } from "./captions.js";
import { $, action, api, button, list, say, title } from "./common.js";
import { read } from "./reading.js";

const MAX_FILE = 30e6;
const PASTED_TEXT_KEY = "pasted-recipe";
let go, started, path, kept, timer;
let isStartingDrawing = false;

export async function listRecipes() {
  const titles = Object.entries(await api("GET", "recipes"));
  $("titles").replaceChildren(...titles.map(([name, text]) => button(text, action(() => open(name)))));
}

async function add(body, file = "") {
  if (body.size > MAX_FILE) throw new Error(`The file is too large: the limit is ${MAX_FILE / 1e6} MB`);
  const { names, notes } = await api("POST", `recipes?${new URLSearchParams({ file })}`, body);
  if (names.length === 1) return open(names[0], notes);
  list("shelf-notes", [`Added ${names.length} recipes.`, ...notes]);
  await listRecipes();
}

async function open(name, notes = []) {
  const own = `recipes/${encodeURIComponent(name)}`;
  [kept, path] = [await api("GET", own), own];
  const { plan } = kept;
  say("recipe-title", plan.title);
  list("recipe-notes", notes);
  list("ingredients", plan.ingredients.map((food) => food.text));
  $("foods").hidden = !plan.ingredients.length;
  $("steps").replaceChildren(...plan.steps.map(entry));
  bindCaptionEditors(path, plan.steps, $("steps").querySelectorAll("textarea"));
  $("pdf").href = `api/${path}/pdf`;
  show(kept);
  go("recipe");
}

function entry(step, place, steps) {
  const node = $("recipe-step").content.cloneNode(true);
  const heading = node.querySelector("h2");
  [heading.textContent, heading.hidden] = [step.section, !step.section || step.section === steps[place - 1]?.section];
  node.querySelector("p").textContent = `${place + 1}. ${step.text}`;
  node.querySelector("button").onclick = action(() => draw(`?redo=${place + 1}`));
  return node;
}

async function draw(query = "") {
  const recipePath = path;
  isStartingDrawing = true;
  show(kept);
  try {
    await requireSavedCaptions(recipePath);
    const recipe = await api("POST", `${recipePath}/drawing${query}`);
    if (recipePath === path) kept = recipe;
  } finally {
    isStartingDrawing = false;
    show(kept);
  }
}

const picture = (place) => kept.pictures[place] && `api/${path}/steps/${place + 1}.jpg?${kept.pictures[place]}`;

function show(now) {
  kept = now;
  const { drawing, can_draw: canDraw } = kept;
  const busy = Boolean(drawing) && drawing.phase !== "failed";
  $("drawing").hidden = !busy;
  $("draw").hidden = busy || !canDraw || kept.pictures.every(Boolean);
  say("drawing-task", drawing?.ahead ? `Waiting behind ${drawing.ahead}` : title(drawing?.task ?? "loading the model"));
  if (drawing?.task) $("drawing-progress").value = drawing.progress;
  else $("drawing-progress").removeAttribute("value");
  const idle = !canDraw ? "This server cannot draw: it lacks the illustrate extra." : picture(0) && "The pictures are generated, and may be wrong.";
  say("drawing-note", drawing?.note ? title(drawing.note) : idle);
  $("drawing-note").className = drawing?.phase === "failed" ? "warning" : "faint";
  [...$("steps").children].forEach((step, place) => {
    const [image, url] = [step.querySelector("img"), picture(place)];
    if (url && image.getAttribute("src") !== url) image.src = url;
    image.hidden = !url;
    step.querySelector("label").hidden = !canDraw;
    // The job reads the captions before it reports its first task. An unsaved edit until then would not be drawn.
    step.querySelector("textarea").readOnly = isStartingDrawing || (busy && !drawing.task);
    step.querySelector("button").hidden = !url || busy || !canDraw;
  });
  clearTimeout(timer);
  if (busy) timer = setTimeout(refresh, 1000, path);
}

async function refresh(own) {
  const now = await api("GET", own).catch(() => kept);
  if (own === path) show(now);
}

export function setUpRecipes(goTo, onStart) {
  [go, started] = [goTo, onStart];
  saveDrafts();
  $("pasted").value = localStorage.getItem(PASTED_TEXT_KEY) ?? "";
  $("pasted").oninput = () => localStorage.setItem(PASTED_TEXT_KEY, $("pasted").value);
  $("add").onclick = action(async () => {
    const text = $("pasted").value;
    await add(new Blob([text]));
    if ($("pasted").value !== text) return; // it was edited during the request
    $("pasted").value = "";
    localStorage.removeItem(PASTED_TEXT_KEY);
  });
  $("recipe-file").onchange = action(async () => {
    const [file] = $("recipe-file").files;
    $("recipe-file").value = "";
    if (file) await add(file, file.name);
  });
  $("draw").onclick = action(() => draw());
  $("cancel-drawing").onclick = action(async () => show(await api("DELETE", `${path}/drawing`)));
  $("read").onclick = () => read(kept, path, picture, go, started);
  $("remove").onclick = action(async () => {
    if (!confirm("Remove this recipe and its pictures?")) return;
    await api("DELETE", path);
    discardDrafts(path);
    clearTimeout(timer);
    await listRecipes();
    go("shelf");
  });
}
