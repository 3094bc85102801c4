// The boxes that say what a saved answer replaces. They follow Murph's guess until a person touches one.
(() => {
  const named = (name) => document.querySelector(`[name=${name}]`);
  const part = () => document.querySelector("[data-proposals]");
  let timer;

  async function propose() {
    const asked = part(), text = named("text").value;
    if (!asked || asked.hidden || named("chosen").checked) return;
    const body = new URLSearchParams({ text, csrfmiddlewaretoken: named("csrfmiddlewaretoken").value });
    const { replaces } = await fetch(asked.dataset.proposals, { method: "POST", body }).then((answer) => answer.json()).catch(() => ({}));
    if (!replaces || !asked.isConnected || named("chosen").checked || named("text").value !== text) return;
    for (const box of asked.querySelectorAll("[name=replaces]")) box.checked = replaces.includes(box.value);
    asked.dispatchEvent(new Event("murph:proposed", { bubbles: true }));
  }

  function follow() {
    if (!part()) return;
    const { optional, drafted } = part().dataset;
    if (optional !== undefined) part().hidden = !named("remember").checked || named("text").value === drafted;
    clearTimeout(timer);
    timer = setTimeout(propose, 300);
  }

  // These run before a page's own listeners, which may store the boxes.
  document.addEventListener("input", ({ target }) => {
    if (!part()) return;
    if (part().contains(target)) named("chosen").checked = true;
    // What was still true beside the old text may not be beside the new.
    if (target.name === "text") named("others_true").checked = false;
    if (["text", "remember"].includes(target.name)) follow();
  }, true);
  for (const name of ["DOMContentLoaded", "murph:edit-restored"]) document.addEventListener(name, follow);
})();
