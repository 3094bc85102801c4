// Keeps each `[data-live]` element current. The socket only says that something changed; the page then fetches itself.
window.murph = (() => {
  const HEARTBEAT = 20000;
  let turn = 0, busy = false, timer = null, notBefore = 0, delay = 500;

  const regions = (root) => [...root.querySelectorAll("[data-live][id]")];

  // The server writes every time in this zone.
  document.cookie = `murph_zone=${Intl.DateTimeFormat().resolvedOptions().timeZone}; path=/admin/; max-age=31536000; samesite=lax`;

  // What the reader typed, where they were and how far they had scrolled outlive the swap.
  function replace(old, fresh) {
    const focused = old.contains(document.activeElement) ? document.activeElement : null;
    const scrolled = [old, ...old.querySelectorAll("[id]")].map((each) => [each.id, each.scrollTop]);
    for (const field of old.querySelectorAll("textarea[id], input[id]")) {
      const twin = fresh.querySelector(`#${CSS.escape(field.id)}`);
      if (twin && (field.value !== field.defaultValue || "typed" in field.dataset)) {
        twin.value = field.value;
        twin.dataset.typed = "";
      }
      if (twin && field.checked !== field.defaultChecked) twin.checked = field.checked;
    }
    old.replaceWith(fresh);
    for (const [id, top] of scrolled) if (top) document.getElementById(id)?.scrollTo(0, top);
    const twin = focused?.id && document.getElementById(focused.id);
    // A button may now mean something else, and Space or a held Enter would press it.
    if (twin && twin.tagName !== "BUTTON") {
      twin.focus({ preventScroll: true });
      if (twin.tagName === "TEXTAREA") twin.setSelectionRange(focused.selectionStart, focused.selectionEnd);
    }
  }

  async function load(url, options) {
    const response = await fetch(url, options);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    for (const count of page.querySelectorAll(".m-count")) document.getElementById(count.id)?.replaceWith(count);
    return { page, url: response.url, ok: response.ok && page.getElementById("m-page") };
  }

  async function refresh() {
    timer = null;
    if (document.hidden) return;
    if (busy) return soon();
    const mine = ++turn, started = Date.now();
    notBefore = started + 1000;
    const { page, url, ok } = await load(location.href, { headers: { "X-Live": "1" } }).catch(() => ({}));
    // A page that is slow to build asks less often.
    notBefore = started + Math.max(500, 10 * (Date.now() - started));
    if (!ok || mine !== turn) return;
    history.replaceState(null, "", url);
    for (const old of regions(document)) {
      const fresh = page.getElementById(old.id);
      const same = old.dataset.live ? old.dataset.live === fresh?.dataset.live : old.innerHTML === fresh?.innerHTML;
      if (fresh && !same) replace(old, fresh);
    }
    document.dispatchEvent(new Event("murph:refreshed"));
  }

  function soon() {
    timer ??= setTimeout(refresh, Math.min(5000, Math.max(0, notBefore - Date.now())));
  }

  // Follows a link or sends a form without loading the admin around the page again.
  async function visit(target, body) {
    if (busy) return;
    busy = true;
    turn++;
    document.getElementById("m-page").ariaBusy = "true";
    try {
      const { page, url, ok } = await load(target, body && { method: "POST", body });
      if (!ok) throw new Error("refused");
      const fresh = page.getElementById("m-page");
      for (const field of document.querySelectorAll("#m-page textarea")) if (body) field.removeAttribute("id");
      replace(document.getElementById("m-page"), fresh);
      history.replaceState(null, "", url);
      document.dispatchEvent(new Event("murph:visited"));
    } catch {
      const note = Object.assign(document.createElement("p"), { className: "m-note is-bad", role: "alert" });
      note.textContent = "That did not go through. Check your connection, or log in again in another tab, and retry.";
      document.getElementById("m-page").prepend(note);
    } finally {
      busy = false;
      document.getElementById("m-page").ariaBusy = null;
    }
  }

  function connect() {
    const socket = new WebSocket(`${location.origin.replace("http", "ws")}/admin/live/`);
    socket.onmessage = soon;
    socket.onopen = () => {
      document.documentElement.dataset.connected = "";
      delay = 500;
      soon();
    };
    socket.onclose = () => {
      delete document.documentElement.dataset.connected;
      setTimeout(connect, (delay = Math.min(delay * 2, 30000)));
    };
  }

  document.addEventListener("DOMContentLoaded", () => {
    if (!regions(document).length) return;
    connect();
    setInterval(soon, HEARTBEAT);
    document.addEventListener("visibilitychange", soon);
  });

  return { visit };
})();
