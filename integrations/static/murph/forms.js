// What every form in the admin does.
(() => {
  const REPEAT_MILLISECONDS = 5000;
  let last = {};

  // A double click sends a form once. This runs after the scripts that send their own forms.
  window.addEventListener("submit", (event) => {
    const { target: form, submitter } = event;
    if (event.defaultPrevented || form.getAttribute("method") !== "post") return;
    const sent = `${submitter?.formAction} ${new URLSearchParams(new FormData(form, submitter))}`;
    const repeated = sent === last.sent && event.timeStamp - last.at < REPEAT_MILLISECONDS;
    if (repeated || (submitter?.dataset.confirm && !confirm(submitter.dataset.confirm))) event.preventDefault();
    else last = { sent, at: event.timeStamp };
  });

  document.addEventListener("change", ({ target }) => {
    if (target.matches("[data-submit] select")) target.form.requestSubmit();
    if (target.matches("select[data-go]")) location.search = target.value;
  });

  document.addEventListener("click", ({ target }) => {
    const box = document.getElementById(target.closest("[data-copy]")?.dataset.copy);
    box?.select();
    // Without TLS there is no clipboard, and the selection has to do.
    if (box) navigator.clipboard?.writeText(box.value);
  });

  // A browser matches its suggestions against the whole box, so in a list each must start with what is there.
  document.addEventListener("input", ({ target }) => {
    if (!target.matches("input[list][data-several]")) return;
    const chosen = target.value.match(/^.*,\s*/)?.[0] ?? "";
    for (const option of target.list.options) option.value = chosen + (option.dataset.name ??= option.value);
  });
})();
