// Calls to the server, and the page's own address.

export function address(path, values = {}) {
  const given = Object.entries(values).filter(
    ([, value]) => value != null && value !== "" && value !== false,
  );
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

export const parameters = () => Object.fromEntries(new URLSearchParams(location.search));

/** Write part of the view's state into the address, without drawing the view again. */
export function remember(values, { push = false } = {}) {
  const next = address(location.pathname, { ...parameters(), ...values });
  try {
    history[push ? "pushState" : "replaceState"](null, "", next);
  } catch {
    // Safari throws after 100 changes in a few seconds, which a held arrow key reaches.
  }
}

async function call(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Error("The server does not answer. Is giant serve still running?");
  });
  if (response.ok) return response.json();
  const { message } = await response.json().catch(() => ({}));
  const error = new Error(message ?? `The server failed (${response.status}). Its terminal says why.`);
  throw Object.assign(error, { conflict: response.status === 409 });
}

export const get = (name, values) => call(address(`/api/${name}`, values));

export const post = (name, body) =>
  call(`/api/${name}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });

/** Wrap a request so that only the newest call's answer is used, whichever arrives last. */
export function newestOnly(request, use) {
  let newest = 0;
  return async (...values) => {
    const turn = ++newest;
    const answer = await request(...values);
    if (turn === newest) return use(answer, ...values);
  };
}
