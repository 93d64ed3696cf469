// The tabs, and the stepper. The address keeps the place, as in #tab=2&step=7.

const tabs = JSON.parse(document.getElementById("data").textContent);

function drawStepper(run, remember) {
  const { steps, threads, only_moves } = run;
  const last = steps.length - 1;
  const violation = steps.findIndex((step) => step.kind === "violation");
  let current = 0;

  const timeline = drawTimeline(run, goTo);
  const input = () => goTo(slider.valueAsNumber);
  const slider = html("input", { type: "range", min: 0, max: last, "aria-label": "Step", input });
  const counter = html("output", { class: "counter" });
  const line = ({ kind, thread, text }, place) =>
    html(
      "li",
      { class: kind, click: () => goTo(place) },
      html("small", {}, String(place)),
      thread !== undefined && html("b", {}, threads[thread]),
      html("span", {}, text),
    );
  const story = html("ol", {}, steps.map(line));
  const state = html("div");
  const targets = {
    Home: () => 0,
    ArrowLeft: () => current - 1,
    ArrowRight: () => current + 1,
    End: () => last,
    ...(violation >= 0 && { v: () => violation }),
  };
  const button = (key, label, name) =>
    targets[key] && html("button", { "aria-label": name, click: () => goTo(targets[key]()) }, label);

  function goTo(place) {
    story.children[current].removeAttribute("aria-current");
    current = clamp(place, 0, last);
    const row = story.children[current];
    row.setAttribute("aria-current", "true");
    const lowest = row.offsetTop + 3 * row.offsetHeight - story.clientHeight;
    story.scrollTop = clamp(story.scrollTop, lowest, row.offsetTop - 2 * row.offsetHeight);
    slider.value = current;
    counter.value = `${grouped(current)} / ${grouped(last)}`;
    state.replaceChildren(drawState(run, current));
    const mover = state.querySelector("tr[aria-current]");
    if (mover) state.querySelector(".threads").scrollTop = mover.offsetTop - 3 * mover.offsetHeight;
    timeline.show(current);
    remember(current);
  }

  document.onkeydown = (event) => {
    if (!targets[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    goTo(targets[event.key]());
  };
  const keys = `keys: ← → Home End${violation >= 0 ? " v" : ""}`;
  const elements = [
    card(
      "timeline",
      [only_moves ? `Timeline of the first ${grouped(only_moves)} moves` : "Timeline", html("span", {}, keys)],
      timeline.element,
      html(
        "div",
        { class: "controls" },
        button("ArrowLeft", "←", "Previous step"),
        button("ArrowRight", "→", "Next step"),
        slider,
        counter,
        button("v", "violation", "Go to the violation"),
      ),
    ),
    html("div", { class: "columns" }, card("story", "Steps", story), state),
  ];
  return { elements, start: (place) => goTo(place ?? Math.max(violation, 0)) };
}

// Says no more than tells the tab from the others.
function nameOf({ file, semantics, subject }) {
  const siblings = tabs.filter((tab) => tab.file === file);
  const name = siblings.length < tabs.length ? `${file} (${semantics})` : semantics;
  const isAlone = siblings.filter((tab) => tab.semantics === semantics).length === 1;
  return isAlone ? name : `${name}: ${subject}`;
}

function showTab(number, step) {
  const { file, about, semantics, verdict, subject, notes, figures, plots, run } = tabs[number];
  const badge = (word) => html("span", { class: `verdict ${word}` }, word);
  const button = (tab, other) =>
    html(
      "button",
      { "aria-pressed": other === number, click: () => showTab(other) },
      nameOf(tab),
      badge(tab.verdict),
    );
  const remember = (place) => history.replaceState(null, "", `#tab=${number + 1}&step=${place}`);
  const figure = ([name, text]) => html("div", {}, html("dt", {}, name), html("dd", {}, text));

  document.title = `${file} (${semantics}): ${verdict}`;
  document.onkeydown = null;
  document.getElementById("tabs").replaceChildren(...(tabs.length > 1 ? tabs.map(button) : []));
  const stepper = run && drawStepper(run, remember);
  const content = html(
    "div",
    {},
    html(
      "header",
      {},
      html("h1", {}, badge(verdict), `${subject} (${semantics})`),
      html("p", { class: "source" }, about ? `${file}: ${about}` : file),
      notes.map((note) => html("p", {}, note)),
    ),
    figures.length > 0 && html("dl", { class: "card figures" }, figures.map(figure)),
    plots && drawPlots(plots),
    stepper?.elements,
  );
  document.getElementById("result").replaceChildren(content);
  stepper?.start(step);
}

{
  const address = new URLSearchParams(location.hash.slice(1));
  const asked = (name) => (/^\d+$/.test(address.get(name)) ? Number(address.get(name)) : null);
  const firstViolated = tabs.findIndex((tab) => tab.verdict === "violated");
  const number = (asked("tab") ?? firstViolated + 1) - 1;
  if (tabs.length) showTab(clamp(number, 0, tabs.length - 1), asked("step"));
}
