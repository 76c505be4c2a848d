import { expect, test } from "vitest";
import { joinResults, voiceFor } from "./browsers";

test("Android's cumulative results are said once, and other browsers' are joined", () => {
  const android = "Mozilla/5.0 (Linux; Android 15) Chrome/140";
  expect(joinResults(["undo", "undo"], android)).toBe("undo");
  expect(joinResults(["", "add", "Add RSI", "and MACD"], android)).toBe("Add RSI and MACD");
  expect(joinResults(["undo", "undo"], "Mozilla/5.0 (X11) Chrome/140")).toBe("undo undo");
});

test("where every voice is the default, the choice is left to the browser", () => {
  const voice = (lang: string, chosen: boolean) => ({ lang, default: chosen, localService: true });
  const own = voice("en-GB", true);
  expect(voiceFor([voice("en-US", true), own], "en-GB")).toEqual({ voice: null, lang: "en-GB" });
  expect(voiceFor([voice("en-US", false), own], "de-DE")).toEqual({ voice: own, lang: "en-GB" });
});
