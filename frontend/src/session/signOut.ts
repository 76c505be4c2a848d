import { post } from "../api";
import { warnOf } from "../controls/Toasts";

/** Drops this browser's cookie. The server then answers the reload with its sign-in form. */
export function signOut(): void {
  post("/signout", {}).then(() => location.reload(), warnOf);
}
