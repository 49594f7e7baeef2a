// Requests to app/hosting/routes.py.
import { view } from "./view.js";

const [REFUSED, OTHER_EDITION] = [422, 409];
const RETRY_MILLISECONDS = 700;

export const EDITION = new URL(".", import.meta.url).pathname;

// The server has read the request, and says why it cannot be done. Any other failure is worth another try.
export class Refusal extends Error {}

export async function post(route, body, seconds) {
  const response = await fetch(new URL(route, import.meta.url), {
    method: "POST",
    body: body instanceof Blob ? body : JSON.stringify(body),
    headers: view.lang ? { "accept-language": view.lang } : {},
    signal: AbortSignal.timeout(Math.round(1000 * seconds)),
  });
  if (response.status === OTHER_EDITION) location.reload();
  if (response.status === REFUSED) throw new Refusal((await response.json()).refusal);
  if (!response.ok) throw new Error(`The server answered ${response.status}.`);
  return response;
}

export const ask = async (...request) => (await post(...request)).json();

// A stalled request is given up soon. Each further try waits longer, in case the server is only slow.
export const patience = (failures) => 4 * 2 ** Math.min(failures, 4);

export const beforeRetrying = () => new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
