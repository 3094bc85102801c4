// The desk's keys. Each presses the control that names it in `data-key`, so the page also works by mouse or touch.
const byId = (id) => document.getElementById(id);
let editsOnArrival = false;

document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("textarea, select, input:not([type=checkbox])");
  if (event.key === "Escape" && typing) return event.target.blur();
  const sends = event.key === "Enter" && (event.ctrlKey || event.metaKey);
  if (!sends && (typing || event.ctrlKey || event.metaKey || event.altKey)) return;
  // A key that is held down would decide drafts that nobody has read.
  if (event.repeat) return;
  // Caps Lock must not turn "approve" into "send anyway".
  const key = event.shiftKey ? event.key.toUpperCase() : event.key.toLowerCase();
  if (byId("m-page").ariaBusy) {
    // The draft on the screen is on its way out. If an E were lost, what is typed next would be taken for commands.
    editsOnArrival ||= key === "e";
    return;
  }
  const dialog = document.querySelector("dialog[open]");
  const controls = [...(dialog ?? document).querySelectorAll("[data-key]")];
  const named = (each) => each.dataset.key.split(" ").includes(key) && each.closest("dialog") === dialog;
  const control = sends ? document.querySelector("#desk-send[data-key=a]") : controls.find(named);
  if (!control) return;
  event.preventDefault();
  control.click();
});

document.addEventListener("click", (event) => {
  if (event.target.matches("dialog")) return event.target.close();
  const control = event.target.closest("a[data-visit], [data-open], [data-focus]");
  if (!control || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (control.dataset.open) return byId(control.dataset.open).showModal();
  if (!control.dataset.focus) return murph.visit(control.href);
  const draft = byId(control.dataset.focus);
  draft.focus();
  draft.setSelectionRange(draft.value.length, draft.value.length);
});

document.addEventListener("submit", (event) => {
  if (!event.target.matches("[data-visit]")) return;
  event.preventDefault();
  murph.visit(event.target.getAttribute("action"), new FormData(event.target, event.submitter));
});

function showNewest() {
  const thread = document.querySelector(".desk-thread");
  if (thread && !thread.dataset.scrolled) thread.scrollTop = thread.dataset.scrolled = thread.scrollHeight;
}

function arrive() {
  showNewest();
  const list = byId("desk-list"), current = list.querySelector("[aria-current]");
  if (!current) return;
  const offset = current.getBoundingClientRect().top - list.getBoundingClientRect().top;
  if (offset < 0 || offset > list.clientHeight - current.offsetHeight) list.scrollTop += offset - list.clientHeight / 2;
}

document.addEventListener("murph:refreshed", showNewest);
document.addEventListener("murph:visited", () => {
  scrollTo(0, 0);
  arrive();
  if (editsOnArrival) document.querySelector("[data-focus]")?.click();
  editsOnArrival = false;
});
addEventListener("load", arrive);
