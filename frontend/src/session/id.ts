export const sessionId = new URLSearchParams(location.search).get("session") ?? "main";

/** A browser cannot see why a socket was refused, so the page checks the name before it connects. */
export const sessionIdIsValid = /^[A-Za-z0-9_-]{1,128}$/.test(sessionId);

export const sessionPath = `/api/sessions/${sessionId}`;
