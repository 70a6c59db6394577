// Selecting, filtering and stepping. Without this, every finding is simply shown in full.
"use strict";
document.documentElement.classList.add("scripted");

document.addEventListener("DOMContentLoaded", () => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const cards = new Map(all(".finding").map((card) => [card.id, card]));
  const marks = all("[data-findings]");
  const filters = all("[data-filter]");
  const status = document.querySelector("[role=status]");
  const cardsOf = (mark) => mark.dataset.findings.split(" ").map((id) => cards.get(id));
  const marksOf = (card) => all(`[data-findings~="${card.id}"]`);
  const wanted = () => filters.filter((it) => it.getAttribute("aria-pressed") === "true").map((it) => it.dataset.filter);
  const lent = []; // cards that were moved, each with its own place
  let current = null;
  let last = null; // where stepping goes on from, even after the finding was closed

  // What n and p go through: the problems, or under a filter, whatever it shows.
  function stops() {
    const shown = all(".finding, .problem").filter((each) => !each.closest("[hidden]"));
    const problems = shown.filter((each) => each.matches("[data-problem]"));
    const chosen = shown.filter((each) => !each.closest(".routine"));
    if (problems.length && !wanted().length) return problems;
    return chosen.length ? chosen : shown;
  }

  // The address and the history hold the state, so that Back and a reload return to it.
  function remember() {
    const query = wanted().length ? `?show=${wanted()}` : "";
    const state = { last: all(".finding, .problem").indexOf(last) };
    history.replaceState(state, "", location.pathname + query + (current ? `#${current.id}` : ""));
    const list = stops();
    const position = list.indexOf(last) + 1;
    if (status) status.textContent = position ? `${position} of ${list.length}` : "";
  }

  function unfold(element) {
    for (let fold = element; (fold = fold?.parentElement.closest("details")); ) fold.open = true;
  }

  function select(chosen) {
    for (const element of all(".selected, .source")) element.classList.remove("selected", "source");
    for (const [card, place] of lent.splice(0)) place.replaceWith(card);
    current = chosen[0] ?? null;
    document.body.classList.toggle("selecting", Boolean(current));
    if (current) {
      last = current;
      for (const card of chosen.slice(1).reverse()) bringUnder(current, card);
      for (const element of [...chosen, ...marksOf(current)]) element.classList.add("selected");
      const origin = current.querySelector("[data-origin]");
      if (origin) document.querySelector(origin.hash)?.classList.add("source");
      unfold(current);
      current.querySelector(".summary").focus({ preventScroll: true });
    }
    remember();
  }

  // Findings that share a mark are shown together, wherever each stands in the list.
  function bringUnder(first, card) {
    const place = document.createComment("");
    card.replaceWith(place);
    first.after(card);
    lent.push([card, place]);
  }

  // The panel beside the lesson scrolls by itself, so that the lesson stays where it is.
  function reveal(card) {
    const panel = card.closest("aside");
    if (!panel) return card.scrollIntoView({ block: "nearest" });
    const bottom = all(".finding.selected").at(-1).getBoundingClientRect().bottom;
    if (card.offsetTop < panel.scrollTop || bottom > innerHeight) panel.scrollTop = card.offsetTop - 8;
  }

  function showInLesson(card) {
    const [mark] = marksOf(card);
    unfold(mark);
    mark?.scrollIntoView({ block: "center", inline: "nearest" });
  }

  function open(card) {
    if (card.hidden) filter([]);
    select([card]);
    showInLesson(card);
    reveal(card);
  }

  function step(by) {
    if (lent.length) select([current]);
    const list = stops();
    if (!list.length) return;
    const at = list.indexOf(last);
    const next = at < 0 ? nearest(list, by) : list.at((at + by) % list.length);
    if (cards.has(next.id)) return open(next);
    last = next; // on the overview, a finding is a link to its lesson
    unfold(next);
    next.focus();
    remember();
  }

  // From a finding that is no stop, the next stop in the lesson.
  function nearest(list, by) {
    const place = (card) => marks.indexOf(marksOf(card)[0]);
    const ordered = by > 0 ? list : [...list].reverse();
    return (last && ordered.find((card) => (place(card) - place(last)) * by > 0)) ?? ordered[0];
  }

  function filter(verdicts) {
    if (lent.length) select([current]);
    for (const button of filters) button.setAttribute("aria-pressed", verdicts.includes(button.dataset.filter));
    const shown = wanted();
    for (const element of all("[data-verdicts]")) {
      const matches = element.dataset.verdicts.split(" ").some((verdict) => shown.includes(verdict));
      element.hidden = !matches && (shown.length > 0 || element.matches("[data-on-request]"));
    }
    for (const mark of marks) mark.classList.toggle("quiet", cardsOf(mark).every((card) => card.hidden));
    for (const rest of all(".overview details")) rest.open = shown.length > 0;
    for (const link of all(".overview main a[href]")) link.search = shown.length ? `show=${shown}` : "";
    if (current?.hidden) select([]);
    remember();
  }

  function close() {
    const [mark] = current ? marksOf(current) : [];
    select([]);
    mark?.focus({ preventScroll: true });
  }

  async function copy(button, text) {
    try {
      await navigator.clipboard.writeText(text);
      button.textContent = "Copied";
      setTimeout(() => (button.textContent = "Copy"), 2000);
    } catch {
      prompt("Copy this:", text); // a page served over plain HTTP has no clipboard
    }
  }

  function openAddress(id) {
    const gone = document.querySelector(".gone");
    if (gone) gone.hidden = !id || Boolean(document.getElementById(id));
    if (cards.has(id)) open(cards.get(id));
    else if (gone && !gone.hidden) {
      select([]);
      scrollTo(0, 0);
    }
  }

  document.addEventListener("click", (event) => {
    const target = event.target.closest("a, button");
    if (!target || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const card = target.closest(".finding");
    if (target.dataset.filter) {
      const verdict = target.dataset.filter;
      filter(wanted().includes(verdict) ? wanted().filter((it) => it !== verdict) : [...wanted(), verdict]);
    } else if (target.matches(".copy")) {
      copy(target, target.dataset.copy || `${location.href.split(/[?#]/)[0]}#${card.id}`);
    } else if (target.dataset.step) {
      step(Number(target.dataset.step));
    } else if (target.dataset.findings) {
      if (cardsOf(target).every((each) => each.hidden)) filter([]);
      select(cardsOf(target).filter((each) => !each.hidden));
      target.scrollIntoView({ block: "nearest" }); // from under the sheet, on a phone
      reveal(current);
    } else if (target.matches(".close") || (target.matches(".summary") && card === current)) {
      close();
    } else if (target.matches(".summary")) {
      open(card);
    } else if (target.matches("[data-in-lesson]")) {
      showInLesson(card);
    } else {
      if (target.matches(".problem")) last = target;
      if (target.matches(".problem, .skip")) select([]);
      return;
    }
    event.preventDefault();
  });

  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "n") step(1);
    else if (event.key === "p") step(-1);
    else if (event.key === "Escape") close();
  });

  for (const button of filters) button.disabled = false;
  window.addEventListener("hashchange", () => openAddress(location.hash.slice(1)));
  // After the browser's own jump to the address, and once the figures have taken their room.
  const asked = location.hash.slice(1);
  window.addEventListener("load", () => requestAnimationFrame(() => openAddress(asked)));
  last = all(".finding, .problem")[history.state?.last] ?? null;
  if (location.search) filter(new URLSearchParams(location.search).get("show")?.split(",") ?? []);
  if (last?.matches(".problem")) unfold(last);
});
