// A lane for each thread, and a column for each step.

const LANE = 28;
const LETTER = 6.7;

// The stretches of steps over which `valueAt` gives no new value, as [first, end, value].
function stretches(steps, valueAt) {
  const found = [];
  steps.forEach((step, place) => {
    const value = valueAt(step);
    if (!value || JSON.stringify(value) === JSON.stringify(found.at(-1)?.[2])) return;
    if (found.length) found.at(-1)[1] = place;
    found.push([place, steps.length, value]);
  });
  return found;
}

function drawTimeline({ threads, steps }, goTo) {
  const ids = Object.keys(threads);
  const names = ["time", "ctl", "queue", ...Object.values(threads)];
  const top = new Map(ids.map((id, lane) => [Number(id), (lane + 3) * LANE]));
  const room = document.getElementById("result").clientWidth - 150;
  const cell = clamp(Math.floor(room / steps.length), 16, 88);
  const [width, height] = [cell * steps.length, LANE * names.length];
  const middle = (place) => (place + 0.5) * cell;

  // It shows the first of `texts` that fits. An inner svg clips one that only seemed to.
  function bar(y, [first, end], name, texts) {
    const width = (end - first) * cell - 2;
    const text = texts.find((text) => 4 + text.length * LETTER <= width);
    return svg(
      "svg",
      { class: name, x: first * cell + 1, y: y + 3, width, height: LANE - 6 },
      svg("title", {}, texts[0]),
      svg("rect", { width: "100%", height: "100%", rx: 4 }),
      text && svg("text", { x: 4, y: 14 }, text),
    );
  }
  const times = stretches(steps, (step) => step.time).map((it) => bar(0, it, "time", [it[2]]));
  const controls = stretches(steps, (step) => step.ctl).map((stretch) => {
    const { state, workers } = stretch[2];
    return bar(LANE, stretch, state, [`${state}/${workers}`, `${workers}`]);
  });
  const queues = stretches(steps, (step) => step.queue).map((stretch) => {
    const { length, head } = stretch[2];
    const names = head.length === length ? [head.join(" ")] : [];
    return length > 0 && bar(2 * LANE, stretch, "task", [...names, `${length}`]);
  });
  const lanes = ids.map((id) =>
    stretches(steps, (step) => step.threads?.[id]).map(([first, end, { status, task }]) => {
      const y = top.get(Number(id));
      if (status === "ended") return bar(y, [first, first + 1], status, ["ends"]);
      const texts = status === "active" ? [task ?? ""] : task ? [`${task} ${status}`, task] : [status];
      return bar(y, [first, end], task ? `${status} task` : status, texts);
    }),
  );

  const moves = steps.flatMap(({ thread }, place) =>
    thread === undefined ? [] : [[middle(place), top.get(thread) + LANE - 3]],
  );
  const violations = steps.map(({ kind, text }, place) =>
    kind === "violation" &&
    svg("rect", { class: "violation", x: place * cell, width: cell, height }, svg("title", {}, text)),
  );
  const cursor = svg("rect", { class: "cursor", y: 1, width: cell, height: height - 2, rx: 4 });
  const pick = ({ clientX, currentTarget }) =>
    goTo(Math.floor((clientX - currentTarget.getBoundingClientRect().left) / cell));
  const picture = svg(
    "svg",
    { width, height, click: pick, role: "img", "aria-label": "A lane for each thread" },
    times,
    controls,
    queues,
    lanes,
    violations,
    svg("polyline", { class: "order", points: moves.join(" ") }),
    moves.map(([cx, cy]) => svg("circle", { cx, cy, r: 3 })),
    cursor,
  );
  const labels = html("div", { class: "names" }, names.map((it) => html("div", { title: it }, it)));
  const element = html("div", { class: "lanes" }, labels, picture);

  function show(place) {
    cursor.setAttribute("x", place * cell);
    const [left, y] = [place * cell, top.get(steps[place].thread)];
    const shown = element.clientWidth - labels.offsetWidth;
    element.scrollLeft = clamp(element.scrollLeft, left - 0.7 * shown, left - 0.2 * shown);
    if (y) element.scrollTop = clamp(element.scrollTop, y + LANE - element.clientHeight, y);
  }
  return { element, show };
}

