import { Engine } from "../remote/engine.js";
import { button, fill, h } from "../view/dom.js";
import { Workbench } from "../view/workbench.js";
import { EXAMPLES } from "./examples.js";
import { find } from "./find.js";
import { Prompt } from "./prompt.js";

const OWN = {
  title: "Your own script",
  story: "The picture follows the filters that you last combined, and the key that you last used.",
};

/** The first screen: guided examples, the picture and the console. */
export function startPlayground(): void {
  const engine = new Engine();
  const bench = new Workbench(engine);
  const prompt = new Prompt(
    (lines) => bench.continue(lines),
    () => bench.names,
  );
  const chips = EXAMPLES.map(({ name, script }) =>
    button(name, () => {
      history.replaceState(null, "", location.pathname + location.search);
      open(script);
    }),
  );

  /** The script that was last opened. It stays at hand for editing, even if it was stopped. */
  let opened = "";
  const script = (): string => (find("editing").hidden ? bench.script || opened : bench.editor.value);

  async function open(text: string, unattended = false): Promise<void> {
    opened = text;
    const example = EXAMPLES.find((each) => each.script.trim() === text.trim());
    for (const [i, chip] of chips.entries()) chip.setAttribute("aria-pressed", String(EXAMPLES[i] === example));
    find("story-title").textContent = (example ?? OWN).title;
    find("story").textContent = (example ?? OWN).story;
    edit(false);
    await bench.run(text, unattended);
    if (prompt.verbs.length === 0) prompt.verbs = await engine.run((link) => link.call("verbs")).catch(() => []);
  }

  function edit(editing: boolean): void {
    if (editing) bench.editor.value = script();
    find("editing").hidden = !editing;
    find("console").hidden = editing;
    find("edit").textContent = editing ? "Back to the console" : "Edit the script";
  }

  function runEdited(): void {
    open(bench.editor.value);
    find("edit").focus();
  }

  async function share(): Promise<void> {
    // After the #, the script is never sent to a server.
    history.replaceState(null, "", `#${new URLSearchParams({ script: script() })}`);
    try {
      await navigator.clipboard.writeText(location.href);
      find("shared").textContent = "Link copied.";
    } catch {
      find("shared").textContent = "The link is in the address bar.";
    }
  }

  function openLink(): boolean {
    const linked = new URLSearchParams(location.hash.slice(1)).get("script");
    if (linked !== null) open(linked, true);
    return linked !== null;
  }

  fill(find("examples"), ...chips.map((chip) => h("li", {}, chip)));
  find("stage").append(bench.status.element, bench.picture.element);
  find("console").append(bench.transcript.element, prompt.element);
  find("editing").prepend(bench.editor);
  find("edit").addEventListener("click", () => {
    edit(Boolean(find("editing").hidden));
    bench.editor.focus();
  });
  find("run").addEventListener("click", runEdited);
  bench.editor.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    runEdited();
  });
  find("share").addEventListener("click", share);
  find("share").addEventListener("blur", () => fill(find("shared")));
  addEventListener("hashchange", openLink);
  if (!openLink()) open(EXAMPLES[0].script);
}
