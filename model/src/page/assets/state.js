// The pool and its threads after one step.

const STATES = ["RUNNING", "SHUTDOWN", "STOP", "TIDYING", "TERMINATED"];
const [STATE_BITS, COUNT_BITS] = [3, 29];

// Each step holds only what it changes.
function stateAfter({ steps, only_moves }, place) {
  const state = { threads: {}, said: {} };
  for (const { time, ctl, queue, threads, kind, thread, text } of steps.slice(0, place + 1)) {
    state.time = time ?? state.time;
    state.ctl = ctl ?? state.ctl;
    state.queue = queue ?? state.queue;
    Object.assign(state.threads, threads);
    if (thread !== undefined) state.said[thread] = text.trim();
    // Once moves are left out, a thread's last line may be long past.
    if (only_moves && kind === "note") state.said = {};
  }
  return state;
}

function drawCtl({ state, state_bits, workers }) {
  const field = (name, number, width, caption) => {
    const bits = [...number.toString(2).padStart(width, "0")];
    return html(
      "div",
      { class: name, style: `flex: ${width}` },
      html("div", { class: "bits" }, bits.map((bit) => html("span", { class: `bit-${bit}` }, bit))),
      html("small", {}, caption),
    );
  };
  const stage = (name) =>
    html("li", name === state ? { class: `state ${name}`, "aria-current": "true" } : {}, name);
  return [
    html("h3", {}, "Lifecycle"),
    html("ol", { class: "lifecycle" }, STATES.map(stage)),
    html("h3", {}, "ctl"),
    html(
      "div",
      { class: "ctl" },
      field(`state ${state}`, state_bits, STATE_BITS, "state"),
      field("count", workers, COUNT_BITS, `worker count: ${grouped(workers)}`),
    ),
  ];
}

function drawQueue({ length, head }) {
  const rest = length - head.length;
  const tail = head.length ? `and ${grouped(rest)} more` : `${grouped(rest)} waiting`;
  return [
    html("h3", {}, "Queue"),
    html(
      "ol",
      { class: "queue" },
      head.map((name) => html("li", { class: "task" }, name)),
      (rest > 0 || !length) && html("li", {}, length ? tail : "empty"),
    ),
  ];
}

function drawThreads(names, { threads, said }, mover) {
  const row = ([id, { status, task }]) =>
    html(
      "tr",
      Number(id) === mover ? { "aria-current": "true" } : {},
      html("th", {}, names[id]),
      html("td", {}, html("span", { class: `chip ${status}` }, status)),
      html("td", {}, task && html("span", { class: "chip task" }, task)),
      html("td", { class: "said" }, said[id]),
    );
  return [
    html("h3", {}, "Threads"),
    html("div", { class: "threads" }, html("table", {}, Object.entries(threads).map(row))),
  ];
}

function drawState(run, place) {
  const state = stateAfter(run, place);
  return card(
    "pool",
    [`After step ${grouped(place)}`, html("span", { class: "now" }, `time ${state.time}`)],
    state.ctl && [drawCtl(state.ctl), drawQueue(state.queue)],
    drawThreads(run.threads, state, run.steps[place].thread),
  );
}

