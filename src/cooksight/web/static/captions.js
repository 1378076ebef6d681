// Caption editing. An edit is a draft in localStorage, under its step's API path, until the server has stored it.

import { api } from "./common.js";

const RETRY_INTERVAL_MS = 2000;
const DRAFT_PREFIX = "caption:";
const editors = new Map(); // of the open recipe, by step path
const saveErrors = new Map(); // by step path
let saveQueue = Promise.resolve();
let retryTimer;

const getDraft = (stepPath) => localStorage.getItem(DRAFT_PREFIX + stepPath);

function getDraftPaths() {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(DRAFT_PREFIX));
  return keys.map((key) => key.slice(DRAFT_PREFIX.length));
}

function renderSaveStatus(stepPath) {
  const status = editors.get(stepPath)?.status;
  if (!status) return;
  const hasDraft = getDraft(stepPath) !== null;
  const error = hasDraft && saveErrors.get(stepPath);
  // Once shown, the line stays: hiding it on blur would move the button that is being tapped.
  if (hasDraft) status.hidden = false;
  status.className = error ? "warning" : "";
  status.textContent = error ? `Not saved. ${error}` : hasDraft ? "Not saved yet" : "Saved";
}

// Returns whether a later attempt may succeed without another edit.
async function saveDraft(stepPath) {
  const caption = getDraft(stepPath);
  if (caption === null) return false;
  if (!caption.trim()) {
    saveErrors.set(stepPath, "A caption cannot be empty.");
    return false;
  }
  try {
    await api("PATCH", stepPath, { caption });
  } catch (error) {
    const rejected = Boolean(error.cause?.detail);
    saveErrors.set(stepPath, rejected ? error.message : "It is kept on this device until cooksight answers.");
    return !rejected || editors.has(stepPath);
  }
  saveErrors.delete(stepPath);
  if (getDraft(stepPath) === caption) localStorage.removeItem(DRAFT_PREFIX + stepPath);
  return false;
}

// Sends the drafts of all recipes. Requests run one at a time, so that an older text cannot arrive last.
export function saveDrafts() {
  saveQueue = saveQueue.then(async () => {
    clearTimeout(retryTimer);
    let shouldRetry = false;
    for (const stepPath of getDraftPaths()) {
      if (await saveDraft(stepPath)) shouldRetry = true;
      renderSaveStatus(stepPath);
    }
    if (shouldRetry) retryTimer = setTimeout(saveDrafts, RETRY_INTERVAL_MS);
  });
  return saveQueue;
}

// Binds one textarea to each of `steps`. A draft takes precedence over the stored caption.
export function bindCaptionEditors(recipePath, steps, textareas) {
  editors.clear();
  textareas.forEach((textarea, index) => {
    const stepPath = `${recipePath}/steps/${index + 1}`;
    const status = Object.assign(document.createElement("small"), { role: "status", hidden: true });
    textarea.closest("label").after(status);
    editors.set(stepPath, { textarea, status });
    textarea.value = getDraft(stepPath) ?? steps[index].caption;
    textarea.oninput = () => {
      localStorage.setItem(DRAFT_PREFIX + stepPath, textarea.value);
      renderSaveStatus(stepPath);
    };
    textarea.onchange = saveDrafts;
    renderSaveStatus(stepPath);
  });
  saveDrafts();
}

// Saves the drafts, then throws unless the server has exactly the captions on screen.
export async function requireSavedCaptions(recipePath) {
  const openEditors = [...editors];
  const throwIfUnsaved = () => {
    const index = openEditors.findIndex(([stepPath]) => getDraft(stepPath) !== null);
    if (index >= 0) throw new Error(`Nothing was drawn, because the caption of step ${index + 1} is not saved.`);
  };
  await saveDrafts();
  throwIfUnsaved();
  const { plan } = await api("GET", recipePath);
  throwIfUnsaved();
  const changedSteps = [];
  openEditors.forEach(([, { textarea }], index) => {
    const displayedCaption = textarea.value.trim();
    textarea.value = plan.steps[index].caption; // this also normalizes line endings
    if (textarea.value.trim() !== displayedCaption) changedSteps.push(index + 1);
  });
  if (changedSteps.length) {
    throw new Error(`The caption of step ${changedSteps.join(", ")} was changed elsewhere. Check it, then draw again.`);
  }
}

export function discardDrafts(recipePath) {
  for (const stepPath of getDraftPaths()) {
    if (stepPath.startsWith(`${recipePath}/`)) localStorage.removeItem(DRAFT_PREFIX + stepPath);
  }
}
