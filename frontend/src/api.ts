/** HTTP calls to the server. Every failure is an `ApiError` whose message can be shown as it is. */

export class ApiError extends Error {
  constructor(
    /** 0 when the server could not be reached. */
    readonly status: number,
    message: string,
    /** The setting that the server needs the user to choose, such as `day_first`. */
    readonly ask?: string,
  ) {
    super(message);
  }
}

export async function request<T>(path: string, init?: RequestInit): Promise<T> {
  const response = await fetch(path, init).catch((error: unknown) => {
    throw init?.signal?.aborted ? error : new ApiError(0, "The server cannot be reached.");
  });
  // The server answers a signed-out visit to the page with its sign-in form.
  if (response.status === 401) location.reload();
  if (!response.ok) throw await refusal(response);
  return (response.status === 204 ? undefined : await response.json()) as T;
}

export function get<T>(path: string, signal?: AbortSignal): Promise<T> {
  return request(path, { signal });
}

export function post<T>(path: string, body: unknown, signal?: AbortSignal): Promise<T> {
  const headers = { "Content-Type": "application/json" };
  return request(path, { method: "POST", headers, body: JSON.stringify(body), signal });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

async function refusal(response: Response): Promise<ApiError> {
  // A proxy in front of the server answers with HTML or with nothing.
  const body: { detail?: unknown; ask?: string } = await response.json().catch(() => ({}));
  const message = typeof body.detail === "string" ? body.detail : `The server answered ${response.status}.`;
  return new ApiError(response.status, message, body.ask);
}
