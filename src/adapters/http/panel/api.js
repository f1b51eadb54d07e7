import { language, t } from "./texts.js";

/** Longer than Steward waits for its slowest device. */
const PATIENCE = 60_000;

/** Fails with an error that has Steward's message, and the status if there was an answer. */
export async function api(path, method = "GET", body = undefined, type = "application/json") {
  const token = sessionStorage.getItem("token");
  const headers = { "Steward-Language": language, ...(body && { "Content-Type": type }), ...(token && { Authorization: `Bearer ${token}` }) };
  let response, answer;
  try {
    const text = typeof body === "string" ? body : body && JSON.stringify(body);
    response = await fetch(`api/${path}`, { method, headers, body: text, signal: AbortSignal.timeout(PATIENCE) });
    answer = await (response.headers.get("Content-Type")?.includes("json") ? response.json() : response.text());
  } catch {
    throw new Error(t("no-answer"));
  }
  if (response.ok) return answer;
  // An answer without Steward's form of error is the proxy's.
  throw Object.assign(new Error(answer.error?.message ?? t("no-answer")), { status: response.status });
}

export const query = (fields) => `?${new URLSearchParams(fields)}`;

/** Has the open page refreshed. */
export const changed = () => dispatchEvent(new Event("changed"));
