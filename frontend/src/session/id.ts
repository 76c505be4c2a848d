import { SESSION_ID_PATTERN } from "../wire";

export const sessionId = new URLSearchParams(location.search).get("session") ?? "main";

/** A browser cannot see why a socket was refused, so the page checks the name before it connects. */
export const sessionIdIsValid = new RegExp(SESSION_ID_PATTERN).test(sessionId);

export const sessionPath = `/api/sessions/${sessionId}`;
