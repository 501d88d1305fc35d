// Firefox is started by hand, because Playwright drives only its own build of it. The page reports by a request.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";
import { eventually, serve } from "../browser.js";
import { SITE, scratch, workedExample } from "../project.js";

async function inPage(script) {
  const { load } = await import("./umbel.js");
  const frame = document.body.appendChild(document.createElement("iframe"));
  frame.src = `./#${new URLSearchParams({ script })}`;
  const texts = (selector) => Array.from(frame.contentDocument.querySelectorAll(selector), (each) => each.textContent);
  while (texts("#stage .verdict b").length === 0) await new Promise((resolve) => setTimeout(resolve, 50));
  return { api: (await load()).run(script), page: texts("#console samp"), verdicts: texts("#stage .verdict b") };
}

test("the worked example runs in Firefox, through the API and on the page", async (t) => {
  const { script, replies } = workedExample;
  const site = await serve(SITE);
  site.pages["/test.html"] = {
    html: `<!doctype html><body><script type="module">
      const result = await (${inPage})(${JSON.stringify(script)}).catch(String);
      fetch("/result/" + encodeURIComponent(JSON.stringify(result)));
    </script>`,
  };
  const profile = scratch({ "user.js": 'user_pref("network.dns.disabled", true);' });
  const args = ["--headless", "--no-remote", "--profile", profile.dir, `${site.url}test.html`];
  const firefox = spawn("firefox-esr", args, { stdio: "ignore" });
  const exited = once(firefox, "exit");
  t.after(() => firefox.kill() && exited);

  const reported = () => site.requests.find((path) => path.startsWith("/result/"))?.slice("/result/".length);
  await eventually(() => reported() !== undefined, true);
  assert.deepEqual(JSON.parse(decodeURIComponent(reported())), {
    api: replies,
    page: replies.trim().split("\n"),
    verdicts: ["MAYBE", "NO", "MAYBE", "NO"],
  });
});
