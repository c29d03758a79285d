// The live map of words. `createMap` needs no library and takes plain JSON, so that a web page can
// use it as it is. The default export, at the end, ties it to a notebook's widget.
//
// A map is {words, classes, clusterColours, axes, canAdd}:
//   words    [{word, x, y, class, cluster, frequency, neighbours, misplaced}]; the first three
//            are required, and `neighbours` is a list of the map's words
//   classes  {name: colour}; words that have none take their cluster's from `clusterColours`
//   axes     {x: caption, y: caption}, for a scatter plot, whose directions mean something
//   canAdd   whether a typed word that is not on the map can be added
// An explanation is {title, text, contexts: [{context, share}], lines: [[left, word, right]]},
// and `quoted`, the context that the lines are of.

const SVG = "http://www.w3.org/2000/svg";
const GLIDE = 600; // milliseconds
const MARGIN = 42; // pixels
const LABEL_HEIGHT = 14;
const ALL_LABELLED = 150; // with more words than this, a label that has no room is left out
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const HELP = "Point at a word to see its neighbours. Click it to see why it is there.";
const PAIRS = "Click a second word to compare the two.";
const KEYS = "Arrow keys move between words and Enter chooses one. Shift and an arrow pans, + and − zoom, and Escape starts again.";

// Text only ever enters the page as text, through `append`.
function element(tag, attributes = {}, ...children) {
  const isDrawn = ["svg", "g", "circle", "line", "path", "text"].includes(tag);
  const node = isDrawn ? document.createElementNS(SVG, tag) : document.createElement(tag);
  set(node, attributes).append(...children);
  return node;
}

function set(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}

const sum = (values, of) => values.reduce((total, value) => total + of(value), 0);

// Turn and mirror the new places to lie as near the old ones as they can (Procrustes).
export function aligned(words, old) {
  const shared = words.filter((w) => old.has(w.word));
  const centred = (points) => {
    const [x, y] = ["x", "y"].map((axis) => sum(points, (p) => p[axis]) / points.length);
    return points.map((p) => ({ x: p.x - x, y: p.y - y }));
  };
  if (shared.length < 2) return words;
  const was = centred(shared.map((w) => old.get(w.word)));
  const pairs = centred(shared).map((now, i) => [now, was[i]]);
  const fits = [1, -1].map((mirror) => {
    const cos = sum(pairs, ([a, b]) => a.x * b.x + mirror * a.y * b.y);
    const sin = sum(pairs, ([a, b]) => a.x * b.y - mirror * a.y * b.x);
    return { mirror, angle: Math.atan2(sin, cos), fit: Math.hypot(cos, sin) };
  });
  const { mirror, angle } = fits[0].fit >= fits[1].fit ? fits[0] : fits[1];
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return words.map((w) => ({ ...w, x: w.x * cos - mirror * w.y * sin, y: w.x * sin + mirror * w.y * cos }));
}

// Clusters are numbered anew each time, so each is matched with the old one that it overlaps most.
export function changedCluster(words, old) {
  const overlaps = new Map();
  for (const w of words.filter((w) => w.cluster != null && old.get(w.word)?.cluster != null)) {
    const key = `${w.cluster} ${old.get(w.word).cluster}`;
    overlaps.set(key, [...(overlaps.get(key) ?? []), w.word]);
  }
  const [newTaken, oldTaken, changed] = [new Set(), new Set(), new Set()];
  for (const [key, members] of [...overlaps].sort((a, b) => b[1].length - a[1].length)) {
    const [now, was] = key.split(" ");
    if (newTaken.has(now) || oldTaken.has(was)) members.forEach((word) => changed.add(word));
    else newTaken.add(now), oldTaken.add(was);
  }
  return changed;
}

// The convex hull, by Andrew's monotone chain, as an SVG path.
function outline(points) {
  const turn = (o, a, b) => (a.x - o.x) * (b.y - o.y) - (a.y - o.y) * (b.x - o.x);
  const half = (sorted) =>
    sorted.reduce((chain, p) => {
      while (chain.length > 1 && turn(chain.at(-2), chain.at(-1), p) <= 0) chain.pop();
      return [...chain, p];
    }, []);
  const sorted = [...points].sort((a, b) => a.x - b.x || a.y - b.y);
  return `M${[...half(sorted), ...half(sorted.reverse())].map((p) => `${p.x},${p.y}`).join("L")}Z`;
}

// Give each label, in turn, the nearest place beside its dot that is still free.
function placeLabels(marks, width, height) {
  const CELL = 3;
  const columns = Math.ceil(width / CELL) + 1;
  const taken = new Uint8Array(columns * (Math.ceil(height / CELL) + 1));
  const everyCell = (left, top, wide, high, test) => {
    if (left < 0 || top < 0 || left + wide > width || top + high > height) return false;
    for (let row = Math.floor(top / CELL); row * CELL < top + high; row++)
      for (let column = Math.floor(left / CELL); column * CELL < left + wide; column++)
        if (!test(row * columns + column)) return false;
    return true;
  };
  const [isFree, take] = [(cell) => !taken[cell], (cell) => (taken[cell] = 1)];
  const visible = marks.filter(({ to }) => to.x >= 0 && to.x <= width && to.y >= 0 && to.y <= height);
  const few = visible.length <= ALL_LABELLED;
  if (few) for (const { to } of visible) everyCell(to.x - 4, to.y - 4, 8, 8, take);
  const candidates = (few ? [9, 16, 26, 38, 52, 70, 92, 120] : [7]).flatMap((radius) =>
    [0, 6, 9, 3, 11, 1, 7, 5, 10, 2, 8, 4].slice(0, few ? 12 : 2).map((n) => [radius, (n * Math.PI) / 6]),
  );
  for (const mark of marks) mark.label = null;
  for (const mark of visible) {
    for (const [radius, angle] of candidates) {
      const [dx, dy] = [Math.cos(angle), Math.sin(angle)];
      const left = radius * dx + (mark.width * (Math.sign(Math.round(dx * 4)) - 1)) / 2;
      const top = radius * dy + (LABEL_HEIGHT * (dy - 1)) / 2;
      const box = [mark.to.x + left, mark.to.y + top, mark.width + 2, LABEL_HEIGHT];
      if (!everyCell(...box, isFree)) continue;
      everyCell(...box, take);
      mark.label = { left, top, leader: radius > 9 ? [radius * dx, radius * dy] : [0, 0] };
      break;
    }
  }
}

// Round numbers for an axis.
function ticks(low, high) {
  const power = 10 ** Math.floor(Math.log10((high - low) / 4));
  const step = power * [1, 2, 5, 10].find((n) => (high - low) / (n * power) <= 7);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => +((first + i) * step).toPrecision(6));
}

// `onChoose(words, context)` asks for an explanation, and `onAdd(text)` for a new word.
// Without `pairs`, one word is chosen at a time.
export function createMap(parent, { onChoose = () => {}, onAdd = () => {}, pairs = true } = {}) {
  const [hulls, links] = ["hulls", "links"].map((name) => element("path", { class: name }));
  const [axes, dots] = ["axes", "words"].map((name) => element("g", { class: name }));
  const scene = element("g", {}, hulls, axes, links, dots);
  const svg = element("svg", { tabindex: 0, role: "application", "aria-label": `A map of words. ${KEYS}` }, scene);
  const tip = element("div", { class: "tip", role: "status", hidden: "" });
  const legend = element("div", { class: "legend" });
  const search = element("input", { type: "search", "aria-label": "Find a word" });
  const details = element("div", { class: "details", "aria-live": "polite" });
  const button = (caption, title, action) => Object.assign(element("button", { title, "aria-label": title }, caption), { onclick: action });
  const tools = element("div", { class: "tools" }, search, button("+", "Zoom in", () => zoom(1.5)), button("−", "Zoom out", () => zoom(1 / 1.5)), button("↺", "Start again", reset));
  const root = element(
    "div",
    { class: "wslab-map", "data-lm-suppress-shortcuts": "" }, // or JupyterLab takes the keys
    element("div", { class: "picture" }, svg, tip, legend),
    element("div", { class: "side" }, tools, details),
  );
  parent.append(root);

  const ruler = document.createElement("canvas").getContext("2d");
  ruler.font = "12px sans-serif";
  let data = { words: [] };
  let marks = new Map(); // by word: its data, its nodes, where it is now, and where it goes
  let view = { scale: 1, x: 0, y: 0 };
  let arranged = view; // the view for which the words were last placed
  let [chosen, pointed, wanted, frame, pause] = [[], null, null, 0, 0];

  function show(next) {
    const old = new Map([...marks].map(([word, mark]) => [word, mark.data]));
    const changed = changedCluster(next.words, old);
    const words = next.axes || data.axes ? next.words : aligned(next.words, old);
    data = next;
    marks = new Map(words.map((w) => [w.word, Object.assign(marks.get(w.word) ?? newMark(w.word), { data: w })]));
    for (const { node, dot, data: w } of marks.values()) {
      dot.style.fill = data.classes?.[w.class] ?? data.clusterColours?.[w.cluster % data.clusterColours.length] ?? "";
      node.classList.toggle("changed", changed.has(w.word));
      node.classList.toggle("misplaced", Boolean(w.misplaced));
    }
    dots.replaceChildren(...[...marks.values()].map((mark) => mark.node).reverse()); // labelled ones on top
    svg.classList.toggle("crowded", words.length > ALL_LABELLED);
    const key = (name, kind, style = "") => element("span", {}, element("i", { class: kind, style }), name);
    legend.replaceChildren(
      ...Object.entries(data.classes ?? {}).map(([name, colour]) => key(name, "class", `background:${colour}`)),
      ...(words.some((w) => w.cluster != null) ? [key("a cluster", "cluster")] : []),
      ...(words.some((w) => w.misplaced) ? [key("misplaced", "misplaced")] : []),
      ...(changed.size ? [key(`changed cluster (${changed.size})`, "changed")] : []),
    );
    search.placeholder = data.canAdd ? "Find or add a word" : "Find a word";
    arrange(GLIDE);
    point(null);
    choose(marks.has(wanted) ? [wanted] : chosen.filter((word) => marks.has(word)));
  }

  function newMark(word) {
    const [leader, dot, text] = [element("line"), element("circle", { class: "dot", r: 4.5 }), element("text", {}, word)];
    const node = element("g", { "data-word": word }, leader, element("circle", { class: "ring", r: 8 }), dot, text);
    return { node, leader, dot, text, width: ruler.measureText(word).width };
  }

  // Work out where each word and label belongs, and go there in so many milliseconds.
  function arrange(duration = 0) {
    const all = [...marks.values()];
    const { width, height } = svg.getBoundingClientRect();
    if (!all.length || !width) return;
    arranged = view;
    scene.removeAttribute("transform");
    const range = (axis) => [Math.min, Math.max].map((end) => end(...all.map((mark) => mark.data[axis])));
    const [[left, right], [bottom, top]] = [range("x"), range("y")];
    const [across, up] = [(width - 2 * MARGIN) / (right - left || 1), (height - (data.axes ? 2 : 1) * MARGIN) / (top - bottom || 1)];
    const x = (value) => width / 2 + view.x + view.scale * across * (value - (left + right) / 2);
    const y = (value) => height / 2 + view.y - view.scale * up * (value - (bottom + top) / 2);
    for (const mark of all) {
      mark.to = { x: x(mark.data.x), y: y(mark.data.y) };
      mark.from = mark.at ?? mark.to;
    }
    if (data.axes) all.forEach((mark) => (mark.label = null));
    else placeLabels(all, width, height);
    for (const { node, text, leader, label } of all) {
      node.classList.toggle("unlabelled", !label);
      set(text, { x: label?.left ?? 9, y: (label?.top ?? -7) + 11 });
      set(leader, { x2: label?.leader[0] ?? 0, y2: label?.leader[1] ?? 0 });
    }
    axes.replaceChildren();
    if (data.axes) {
      const caption = (text, at) => axes.append(element("text", at, text));
      if (right > left) ticks(left, right).forEach((value) => caption(value, { x: x(value), y: height - 20 }));
      if (top > bottom) ticks(bottom, top).forEach((value) => caption(value, { x: 27, y: y(value) + 4 }));
      caption(data.axes.x, { x: width / 2, y: height - 4 });
      caption(data.axes.y, { transform: `translate(10,${height / 2}) rotate(-90)` });
    }
    const [start, isStill] = [performance.now(), matchMedia("(prefers-reduced-motion)").matches];
    cancelAnimationFrame(frame);
    (function step() {
      const done = duration && !isStill ? Math.min(1, (performance.now() - start) / duration) : 1;
      draw(1 - (1 - done) ** 3);
      root.classList.toggle("moving", done < 1);
      if (done < 1) frame = requestAnimationFrame(step);
    })();
  }

  function draw(share) {
    const clusters = new Map();
    for (const mark of marks.values()) {
      const { from, to, node, data: w } = mark;
      mark.at = { x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y) };
      node.setAttribute("transform", `translate(${mark.at.x},${mark.at.y})`);
      if (w.cluster != null) (clusters.get(w.cluster) ?? clusters.set(w.cluster, []).get(w.cluster)).push(mark.at);
    }
    hulls.setAttribute("d", [...clusters.values()].map(outline).join(""));
    drawLinks();
  }

  function drawLinks() {
    const { at, data: w } = marks.get(pointed) ?? {};
    const ends = (at && w.neighbours?.flatMap((word) => marks.get(word)?.at ?? [])) ?? [];
    links.setAttribute("d", ends.map((end) => `M${at.x},${at.y}L${end.x},${end.y}`).join(""));
  }

  // Light up a word and its neighbours, and say what is known of it.
  function point(word) {
    const mark = marks.get(word);
    const w = mark?.data;
    pointed = word;
    tip.hidden = !mark?.at;
    svg.classList.toggle("pointing", Boolean(mark));
    for (const [other, { node }] of marks) node.classList.toggle("lit", other === word || Boolean(w?.neighbours?.includes(other)));
    drawLinks();
    if (tip.hidden) return;
    const facts = [
      w.class != null && `class ${w.class}`,
      w.cluster != null && `cluster ${w.cluster}`,
      w.frequency != null && `seen ${w.frequency.toLocaleString("en")} times`,
      ...["x", "y"].map((axis) => data.axes && `${data.axes[axis]}: ${+w[axis].toPrecision(3)}`),
    ];
    const lines = [facts.filter(Boolean).join(", "), w.neighbours?.length && `Nearest here: ${w.neighbours.join(", ")}`];
    tip.replaceChildren(element("b", {}, word), ...lines.filter(Boolean).map((line) => element("div", {}, line)));
    // In the far corner, where it hides the fewest of the neighbours.
    const { width, height } = svg.getBoundingClientRect();
    tip.style.left = mark.at.x > width / 2 ? "0" : `${width - tip.offsetWidth}px`;
    tip.style.top = mark.at.y > height / 2 ? "0" : `${height - tip.offsetHeight}px`;
  }

  function choose(words) {
    [chosen, wanted] = [words, null];
    for (const [word, { node }] of marks) node.classList.toggle("chosen", words.includes(word));
    details.classList.toggle("waiting", words.length > 0);
    if (words.length) onChoose(words, null);
    else details.replaceChildren(element("p", {}, data.axes ? "Point at a dot to see its pair, and click it to see why the two are near." : pairs ? `${HELP} ${PAIRS}` : HELP), element("p", { class: "aside" }, KEYS));
  }

  // A second word makes a pair, and a third starts again.
  const pick = (word) => choose(pairs && chosen.length === 1 && chosen[0] !== word && !data.axes ? [chosen[0], word] : [word]);

  function explain({ title = "", text = "", contexts = [], lines = [], quoted, word }) {
    const bar = ({ context, share }) => {
      const style = `--share:${Math.max(0, (100 * share) / contexts[0].share)}%`;
      const row = element("button", { style, "aria-pressed": context === quoted }, element("span", {}, context), `${Math.round(100 * share)}%`);
      return Object.assign(row, { onclick: () => onChoose(chosen, context), disabled: quoted == null });
    };
    const line = ([left, middle, right]) => element("p", { class: "line" }, `${left} `, element("b", {}, middle), /^[,.;:!?)]/.test(right) ? right : ` ${right}`);
    const hadFocus = details.contains(document.activeElement);
    details.classList.remove("waiting");
    details.replaceChildren(element("b", {}, title), element("p", {}, text), element("div", { class: "contexts" }, ...contexts.map(bar)), ...lines.map(line));
    if (hadFocus) details.querySelector("[aria-pressed=true]")?.focus();
    if (word) marks.has(word) ? find(word) : (wanted = word); // what a typed word was taken as
  }

  function find(word) {
    const { at } = marks.get(word);
    const { width, height } = svg.getBoundingClientRect();
    if (at.x < 0 || at.x > width || at.y < 0 || at.y > height) pan(width / 2 - at.x, height / 2 - at.y);
    point(word);
    choose([word]);
  }

  // A crowded map moves as one picture, and its words and labels are placed anew once it rests.
  function look(next) {
    view = next;
    if (marks.size <= ALL_LABELLED) return arrange();
    const [k, { width, height }] = [view.scale / arranged.scale, svg.getBoundingClientRect()];
    const shift = (axis, middle) => middle + view[axis] - k * (middle + arranged[axis]);
    scene.setAttribute("transform", `translate(${shift("x", width / 2)},${shift("y", height / 2)}) scale(${k})`);
    clearTimeout(pause);
    pause = setTimeout(arrange, 120);
  }

  function pan(dx, dy) {
    look({ ...view, x: view.x + dx, y: view.y + dy });
  }

  // About a point, given from the middle of the picture.
  function zoom(factor, x = 0, y = 0) {
    const scale = Math.min(100, Math.max(0.5, view.scale * factor));
    look({ scale, x: x + ((view.x - x) * scale) / view.scale, y: y + ((view.y - y) * scale) / view.scale });
  }

  function reset() {
    view = { scale: 1, x: 0, y: 0 };
    arrange(GLIDE);
    point(null);
    choose([]);
  }

  // The word that is nearest in a direction; to begin with, the first.
  function towards([dx, dy]) {
    const from = marks.get(pointed)?.at;
    const cost = ({ at }) => {
      const [ahead, aside] = [(at.x - from.x) * dx + (at.y - from.y) * dy, (at.x - from.x) * dy - (at.y - from.y) * dx];
      return ahead > 0 ? ahead + 2 * Math.abs(aside) : Infinity;
    };
    return from ? [...marks.values()].reduce((a, b) => (cost(b) < cost(a) ? b : a), marks.get(pointed)).data.word : data.words[0]?.word;
  }

  const wordAt = (event) => event.target.closest("[data-word]")?.dataset.word ?? null;
  let press = null; // where the pointer last was while it is down, and how far it has moved
  svg.onpointerdown = (event) => (press = { x: event.clientX, y: event.clientY, moved: 0 });
  svg.onpointerleave = () => point((press = null));
  svg.onpointermove = (event) => {
    if (!press) return wordAt(event) === pointed || point(wordAt(event));
    const [dx, dy] = [event.clientX - press.x, event.clientY - press.y];
    press = { x: event.clientX, y: event.clientY, moved: press.moved + Math.hypot(dx, dy) };
    if (press.moved > 4) pan(dx, dy);
  };
  svg.onpointerup = (event) => {
    if (press?.moved <= 4) wordAt(event) === null ? choose([]) : pick(wordAt(event));
    press = null;
  };
  svg.onwheel = (event) => {
    if (!event.ctrlKey && document.activeElement !== svg) return; // or the page could not be scrolled
    event.preventDefault();
    const box = svg.getBoundingClientRect();
    zoom(event.deltaY < 0 ? 1.2 : 1 / 1.2, event.clientX - box.x - box.width / 2, event.clientY - box.y - box.height / 2);
  };
  svg.onkeydown = (event) => {
    const arrow = ARROWS[event.key];
    if (arrow) event.shiftKey ? pan(-40 * arrow[0], -40 * arrow[1]) : point(towards(arrow));
    else if (event.key === "Enter" && !event.shiftKey && pointed) pick(pointed);
    else if (event.key === "Escape") reset();
    else if ("+=-".includes(event.key)) zoom(event.key === "-" ? 1 / 1.5 : 1.5);
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
  search.onkeydown = (event) => {
    const typed = search.value.trim();
    if (event.key !== "Enter" || !typed) return;
    const hasIt = (word) => (data.axes ? word.split(/\s+/) : [word]).some((part) => part.toLowerCase() === typed.toLowerCase());
    const word = marks.has(typed) ? typed : [...marks.keys()].find(hasIt);
    if (word) find(word);
    else if (data.canAdd) details.classList.add("waiting"), onAdd(typed);
    else explain({ text: `“${typed}” is not on this map.` });
    search.select();
  };
  const resizing = new ResizeObserver(() => root.classList.contains("moving") || arrange());
  resizing.observe(svg);
  return { show, explain, remove: () => (resizing.disconnect(), root.remove()) };
}

export default {
  render({ model, el }) {
    const map = createMap(el, {
      onChoose: (words, context) => model.send({ words, context }),
      onAdd: (text) => model.send({ text }),
    });
    model.on("change:data", () => map.show(model.get("data")));
    model.on("msg:custom", map.explain);
    map.show(model.get("data"));
    return map.remove;
  },
};
