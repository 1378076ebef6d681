// What every screen needs: the API, and text that stays text.

export const $ = (id) => document.getElementById(id);

export function say(id, text) {
  if ($(id).textContent !== (text ?? "")) $(id).textContent = text ?? "";
  $(id).hidden = !text;
}

export function list(id, texts) {
  $(id).replaceChildren(...texts.map((textContent) => Object.assign(document.createElement("li"), { textContent })));
}

export async function api(method, path, body, headers = {}) {
  if (body && !(body instanceof Blob)) [body, headers["Content-Type"]] = [JSON.stringify(body), "application/json"];
  const signal = AbortSignal.timeout(method === "GET" ? 8000 : 60000);
  const response = await fetch(`api/${path}`, { method, body, headers, signal }).catch(() => {
    throw new Error("cooksight does not answer. Check the oven yourself.");
  });
  if (!response.ok) {
    const cause = await response.json().catch(() => ({}));
    throw new Error(title(cause.detail ?? response.statusText), { cause });
  }
  return response.status === 204 ? null : response.json();
}

// A handler that shows its failure, and whose control rests while it works.
export const action = (work) => async (event) => {
  const control = event.currentTarget;
  control.disabled = true;
  say("trouble", null);
  try {
    await work(event);
  } catch (error) {
    say("trouble", error.message);
    scrollTo(0, 0);
  }
  control.disabled = false;
};

// Shows the newest picture asked for, with one request in flight however fast a slider moves.
export function follower(image) {
  let wanted, busy;
  return async (url) => {
    wanted = url;
    if (busy) return;
    busy = true;
    while (image.getAttribute("src") !== wanted) {
      image.src = wanted;
      await image.decode().catch(() => {});
    }
    busy = false;
  };
}

export const title = (text) => text[0].toUpperCase() + text.slice(1);
export const dishName = (dish) => title((dish ?? "your food").replaceAll("-", " "));
export const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

export function button(text, onclick) {
  return Object.assign(document.createElement("button"), { textContent: text, onclick });
}
