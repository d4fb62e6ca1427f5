// Follows the address, the pointer and the keys. The address names the part on show.

let selected;
let opened;
let parked;

const mode = () => document.querySelector("#modes :checked").value;

function show() {
  const before = selected;
  selected = partAt(location.hash);
  const folder = selected.isFolder ? selected : selected.parent;
  if (folder !== opened) {
    opened = folder;
    drawLevel(folder, mode());
    drawTrail();
    stage.scrollTo(0, 0);
  }
  document.title = `${visible(selected.path || data.name)}${DOT}Truemap`;
  drawPanel(selected);
  const cameFrom = before && lineage(before).find((each) => each.parent === opened);
  markCards(selected.isFolder ? cameFrom : selected);
  if (before) focusStage();
  // A domain opens on its whole diagram, though one card must take the focus for the keys' sake.
  parked = selected.isFolder ? tabStop() : undefined;
  restSpotlight();
  if (!before) cards.get(selected.id)?.scrollIntoView({ block: "nearest" });
}

function drawTrail() {
  byId("trail").replaceChildren(...lineage(opened).map((part) =>
    html("a", { href: addressOf(part), "aria-current": part === opened && "location" }, part.label)));
  byId("trail").scrollLeft = byId("trail").scrollWidth;
}

/** Marks the selected card, and makes one card the stop for Tab. */
function markCards(stop) {
  if (stop && !cards.has(stop.id)) stage.querySelectorAll(".more").forEach((more) => more.click());
  for (const [id, each] of cards) each.setAttribute("aria-current", id === selected.id);
  setTabStop(cards.get(stop?.id) ?? stage.querySelector(".card"));
  spotlight(cards.get(selected.id));
}

const tabStop = () => stage.querySelector(".card[tabindex='0']");

function setTabStop(element) {
  tabStop()?.setAttribute("tabindex", -1);
  element?.setAttribute("tabindex", 0);
}

function focusStage() {
  (tabStop() ?? stage).focus();
}

function restSpotlight() {
  const focused = stage.querySelector(".card:focus-visible");
  spotlight(focused && focused !== parked ? focused : cards.get(selected.id));
}

addEventListener("hashchange", show);
addEventListener("resize", () => {
  fitDiagram();
  restSpotlight();
});
stage.addEventListener("focusin", ({ target }) => {
  if (target.matches(".card")) setTabStop(target);
  restSpotlight();
});
stage.addEventListener("focusout", restSpotlight);
stage.addEventListener("pointerleave", restSpotlight);
stage.addEventListener("pointerover", ({ target }) => {
  const under = target.closest(".card");
  if (under) spotlight(under);
  else restSpotlight();
});
byId("modes").addEventListener("change", () => {
  const stop = parts[tabStop()?.dataset.id];
  drawLevel(opened, mode());
  markCards(stop);
});
byId("theme").addEventListener("click", () => {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
});
addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (key === "/") {
    searchBox.focus();
  } else if ((key === "Escape" || key === "Backspace") && selected.parent) {
    location.hash = addressOf(selected.parent);
  } else if (key in DIRECTIONS && target.matches(".card")) {
    parked = undefined;
    cardBeside(target, key)?.focus();
    restSpotlight();
  } else if (key in DIRECTIONS && target.matches("body, main")) {
    parked = undefined;
    focusStage();
  } else {
    return;
  }
  event.preventDefault();
});
show();
