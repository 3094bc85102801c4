// The desk's keys. Each presses the control that names it in `data-key`, so the page also works by mouse or touch.
const byId = (id) => document.getElementById(id);
const draftBox = () => document.querySelector("textarea[data-draft]");
// The keys that were pressed while the next draft was loading.
let early = [];

function hint(text) {
  Object.assign(byId("desk-hint"), { textContent: text, hidden: false }).scrollIntoView({ block: "nearest" });
}

function controlFor({ key, shiftKey }) {
  // Caps Lock must not turn "approve" into "send anyway".
  const name = shiftKey ? key.toUpperCase() : key.toLowerCase();
  const dialog = document.querySelector("dialog[open]");
  const controls = [...(dialog ?? document).querySelectorAll("[data-key]:not([hidden] *)")];
  return controls.find((each) => each.dataset.key.split(" ").includes(name) && each.closest("dialog") === dialog);
}

const isSend = (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey);

function send() {
  const button = byId("desk-send");
  if (button?.dataset.key === "a") return button.click();
  if (!draftBox()) return;
  draftBox().blur();
  hint(button ? "Not sent: this draft is stale. Read why above, then press Shift+A to send it anyway." : "Not sent: the note above says why. Your edit is kept.");
}

document.addEventListener("keydown", (event) => {
  const sends = isSend(event);
  if (!sends && (event.ctrlKey || event.metaKey || event.altKey)) return;
  const typing = event.target.matches("textarea, select, input:not([type=checkbox])");
  // A key that is held down would decide drafts that nobody has read.
  if (event.repeat && (sends || !typing)) return;
  if (byId("m-page").ariaBusy) {
    if (event.key.length > 1 && !["Enter", "Backspace", "Escape"].includes(event.key)) return;
    event.preventDefault();
    return early.push(event);
  }
  if (event.key === "Escape" && typing) return event.target.blur();
  const control = !sends && !typing && controlFor(event);
  if (!sends && !control) return;
  event.preventDefault();
  sends ? send() : control.click();
});

const edited = () => draftBox().dispatchEvent(new Event("input", { bubbles: true }));

function type(box, key) {
  if (key === "Escape") return box.blur();
  const start = key === "Backspace" ? Math.max(box.selectionStart - 1, 0) : box.selectionStart;
  box.setRangeText({ Enter: "\n", Backspace: "" }[key] ?? key, start, box.selectionEnd, "end");
  edited();
}

// Every early key takes effect, but for one that would decide a draft which its reviewer had not seen.
function replayEarlyKeys() {
  while (early.length && !byId("m-page").ariaBusy) {
    const event = early.shift(), editing = draftBox() && document.activeElement === draftBox();
    const control = isSend(event) ? byId("desk-send") : !editing && controlFor(event);
    if (control && "decides" in control.dataset) {
      early = [];
      hint("That key came before this draft was on the screen, so nothing was decided. Read it, and press again.");
    } else if (control) control.click();
    else if (editing && !isSend(event)) type(draftBox(), event.key);
  }
}

// An edit stays with its draft for as long as the tab is open, wherever the reviewer goes meanwhile.
const drafted = () => byId("desk-form").elements.drafted.value;
const tickBoxes = () => [...document.querySelectorAll(".desk-draft [type=checkbox]")];
const nameOf = (box) => `${box.name} ${box.value}`;

function keepEdit() {
  const box = draftBox(), text = box.value === drafted() ? null : box.value;
  sessionStorage.setItem(box.dataset.draft, JSON.stringify({ text, ticked: tickBoxes().filter((each) => each.checked).map(nameOf) }));
  byId("desk-discard").hidden = text === null;
}

function restoreEdit() {
  const box = draftBox();
  if (!box || !byId("desk-discard")) return;
  const kept = JSON.parse(sessionStorage.getItem(box.dataset.draft));
  if (kept && box.value !== (kept.text ?? drafted())) box.value = kept.text ?? drafted();
  for (const each of kept?.ticked ? tickBoxes() : []) each.checked = kept.ticked.includes(nameOf(each));
  byId("desk-discard").hidden = box.value === drafted();
  document.dispatchEvent(new Event("murph:edit-restored"));
}

document.addEventListener("input", ({ target }) => {
  if (target.closest(".desk-draft")) keepEdit();
});

document.addEventListener("murph:proposed", keepEdit);

document.addEventListener("click", (event) => {
  if (event.target.matches("dialog")) return event.target.close();
  if (event.target.closest("#desk-discard")) {
    draftBox().value = drafted();
    for (const each of tickBoxes()) if (each.name !== "remember") each.checked = each.defaultChecked;
    return edited();
  }
  const control = event.target.closest("a[data-visit], [data-open], [data-focus]");
  if (!control || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (control.dataset.open) return byId(control.dataset.open).showModal();
  if (!control.dataset.focus) return visit(control.href);
  const draft = byId(control.dataset.focus);
  draft.focus();
  draft.setSelectionRange(draft.value.length, draft.value.length);
});

document.addEventListener("submit", (event) => {
  if (!event.target.matches("[data-visit]")) return;
  event.preventDefault();
  // Asking for a new draft gives up the edit of the old one.
  if (event.submitter?.value === "redraft") sessionStorage.removeItem(draftBox().dataset.draft);
  visit(event.target.getAttribute("action"), new FormData(event.target, event.submitter));
});

async function visit(url, form) {
  if (byId("m-page").ariaBusy) return;
  const before = byId("m-page");
  await murph.visit(url, form);
  // If the page did not change, the keys were meant for one that never came.
  if (byId("m-page") === before) early = [];
  replayEarlyKeys();
}

function showNewest() {
  const thread = document.querySelector(".desk-thread");
  if (thread && !thread.dataset.scrolled) thread.scrollTop = thread.dataset.scrolled = thread.scrollHeight;
  restoreEdit();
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
});
document.addEventListener("DOMContentLoaded", restoreEdit);
addEventListener("load", arrive);
