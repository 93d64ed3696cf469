// Plots that share a horizontal axis. Pointing at one reads all of them.

function drawPlots({ title, places, violation, curves }) {
  const last = places.length - 1;
  const x = (place) => (last ? (100 * place) / last : 50);
  const upright = (place, name) =>
    svg("line", { class: name, x1: x(place), x2: x(place), y1: 0, y2: 100 });

  function drawCurve({ name, points }, number) {
    const peak = points.reduce((best, point) => (point[0] > best[0] ? point : best));
    const y = (figure) => 100 - (peak[0] ? (94 * figure) / peak[0] : 0);
    const line = points.map(([figure], place) => `${x(place)},${y(figure ?? 0)}`).join(" ");
    const reading = html("output");
    const cursor = upright(0, "pointer");
    const picture = svg(
      "svg",
      { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": name },
      svg("polygon", { points: `${x(0)},100 ${line} ${x(last)},100` }),
      svg("polyline", { points: line }),
      violation !== null && upright(violation, "violation"),
      cursor,
    );
    const caption = html("figcaption", {}, html("b", {}, name), reading);
    const read = (place) => {
      const isPeak = place === null;
      reading.value = isPeak ? `at most ${peak[1]}` : `${points[place][1]} at ${places[place]}`;
      cursor.setAttribute("visibility", isPeak ? "hidden" : "visible");
      cursor.setAttribute("transform", `translate(${x(place ?? 0) - x(0)})`);
    };
    return { element: html("figure", { class: `curve-${number}` }, caption, picture), read };
  }

  const drawn = curves.map(drawCurve);
  const read = (place) => drawn.forEach((curve) => curve.read(place));
  const point = ({ clientX, currentTarget }) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    read(clamp(Math.round(((clientX - left) / width) * last), 0, last));
  };
  const labelled = new Set([0, 1, 2, 3, 4].map((quarter) => Math.round((last * quarter) / 4)));
  const label = (place) =>
    html("span", { style: `left: ${x(place)}%; translate: -${x(place)}%` }, places[place]);
  read(null);
  return card(
    "plots",
    [title, violation !== null && html("em", {}, "the dashed line is the first violation")],
    html(
      "div",
      { pointermove: point, pointerleave: () => read(null) },
      drawn.map((curve) => curve.element),
      html("div", { class: "axis" }, [...labelled].map(label)),
    ),
  );
}

