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
  const problems = () => all("[data-problem]:not([hidden])");
  let current = null;

  function select(chosen) {
    for (const element of all(".selected, .source")) element.classList.remove("selected", "source");
    current = chosen[0] ?? null;
    if (current) {
      for (const element of [...chosen, ...marksOf(current)]) element.classList.add("selected");
      const origin = current.querySelector("[data-origin]");
      if (origin) document.querySelector(origin.hash).classList.add("source");
      current.querySelector(".summary").focus({ preventScroll: true });
      reveal(current);
    }
    document.body.classList.toggle("selecting", Boolean(current));
    history.replaceState(null, "", current ? `#${current.id}` : location.pathname);
    showPosition();
  }

  // The panel beside the lesson scrolls by itself, so that the lesson stays where it is.
  function reveal(card) {
    const panel = card.closest("aside");
    if (!panel) return card.scrollIntoView({ block: "nearest" });
    const inView = card.offsetTop >= panel.scrollTop && card.getBoundingClientRect().bottom <= innerHeight;
    if (!inView) panel.scrollTop = card.offsetTop - 40;
  }

  function showInLesson(card) {
    const [mark] = marksOf(card);
    mark?.closest("details")?.setAttribute("open", "");
    mark?.scrollIntoView({ block: "center", inline: "nearest" });
  }

  function open(card) {
    if (card.hidden) filter(() => false);
    select([card]);
    showInLesson(card);
  }

  function showPosition() {
    const list = problems();
    const position = list.indexOf(current) + 1;
    if (status) status.textContent = position ? `${position} of ${list.length}` : "";
  }

  function step(by) {
    const list = problems();
    if (!list.length) return;
    const at = list.indexOf(current);
    const next = at < 0 && by < 0 ? list.at(-1) : list.at((at + by) % list.length);
    if (cards.has(next.id)) return open(next);
    current = next; // on the overview, a problem is a link to its lesson
    next.closest("details")?.setAttribute("open", "");
    next.focus();
    showPosition();
  }

  function filter(isPressed) {
    const wanted = filters.filter(isPressed).map((button) => button.dataset.filter);
    for (const button of filters) button.setAttribute("aria-pressed", wanted.includes(button.dataset.filter));
    for (const element of all("[data-verdicts]")) {
      const verdicts = element.dataset.verdicts.split(" ");
      element.hidden = wanted.length > 0 && !wanted.some((verdict) => verdicts.includes(verdict));
    }
    for (const mark of marks) mark.classList.toggle("quiet", cardsOf(mark).every((card) => card.hidden));
    for (const rest of all(".overview details")) rest.open = wanted.length > 0;
    if (current?.hidden) select([]);
    showPosition();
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

  function openAddress() {
    const card = cards.get(location.hash.slice(1));
    if (card) open(card);
  }

  document.addEventListener("click", (event) => {
    const target = event.target.closest("a, button");
    if (!target || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const card = target.closest(".finding");
    if (target.dataset.filter) {
      filter((button) => (button.getAttribute("aria-pressed") === "true") !== (button === target));
    } else if (target.matches(".copy")) {
      copy(target, target.dataset.copy || new URL(`#${card.id}`, location).href);
    } else if (target.dataset.step) {
      step(Number(target.dataset.step));
    } else if (target.dataset.findings) {
      if (cardsOf(target).every((each) => each.hidden)) filter(() => false);
      select(cardsOf(target).filter((each) => !each.hidden));
      target.scrollIntoView({ block: "nearest" }); // from under the sheet, on a phone
    } else if (target.matches(".close") || (target.matches(".summary") && card === current)) {
      close();
    } else if (target.matches(".summary")) {
      open(card);
    } else if (target.matches("[data-in-lesson]")) {
      showInLesson(card);
    } else {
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
  window.addEventListener("hashchange", openAddress);
  // After the browser's own jump to the address, and once the figures have taken their room.
  window.addEventListener("load", () => requestAnimationFrame(openAddress));
});
