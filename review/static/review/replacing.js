// The boxes that say what a saved answer replaces. They follow Murph's guess until a person touches one.
(() => {
  const named = (name) => document.querySelector(`[name=${name}]`);
  const part = () => document.querySelector("[data-proposals]");
  let timer;

  async function propose() {
    const asked = part(), text = named("text").value;
    if (!asked || asked.hidden) return;
    const body = new URLSearchParams({ text, csrfmiddlewaretoken: named("csrfmiddlewaretoken").value });
    const { replaces } = named("chosen").checked ? {} : await fetch(asked.dataset.proposals, { method: "POST", body }).then((answer) => answer.json()).catch(() => ({}));
    if (!asked.isConnected || named("text").value !== text) return;
    named("others_true").disabled = false;
    if (!replaces || named("chosen").checked) return;
    for (const box of asked.querySelectorAll("[name=replaces]")) box.checked = replaces.includes(box.value);
    asked.dispatchEvent(new Event("murph:proposed", { bubbles: true }));
  }

  function follow({ target }) {
    if (!part()) return;
    const { optional, drafted } = part().dataset;
    if (optional !== undefined) part().hidden = !named("remember").checked || named("text").value === drafted;
    // Boxes that are not shown say nothing.
    named("chosen").disabled = part().hidden;
    // Until the guess is in, "the others" would include the sentence that it is about to tick.
    named("others_true").disabled = !named("others_true").checked && !named("chosen").checked;
    if (target.name === "remember") part().scrollIntoView({ block: "nearest" });
    clearTimeout(timer);
    timer = setTimeout(propose, target.name === "text" ? 300 : 0);
  }

  // These run before a page's own listeners, which may store the boxes.
  document.addEventListener("input", (event) => {
    const { target } = event;
    if (!part()) return;
    if (part().contains(target)) named("chosen").checked = true;
    // What was still true beside the old text may not be beside the new.
    if (target.name === "text") named("others_true").checked = false;
    if (["text", "remember"].includes(target.name)) follow(event);
  }, true);
  for (const name of ["DOMContentLoaded", "murph:edit-restored"]) document.addEventListener(name, follow);
})();
