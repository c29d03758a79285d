// The book's front page. front.py puts map.js before this, and a call of `start` after it.

const FOLDER = document.currentScript.src;
const page = document.querySelector(".wslab-front");
const part = (selector) => page.querySelector(selector);
const written = (value) => value.toLocaleString("en");

// A page that is opened from a file cannot fetch, so each piece of data is a script.
function load(name) {
  return new Promise((give, fail) => {
    const script = element("script", { src: new URL(`${name}.js`, FOLDER) });
    const onerror = () => fail(`The file ${name}.js did not load; check the connection, or copy the whole site again.`);
    document.head.append(Object.assign(script, { give, onerror, onload: () => script.remove() }));
  });
}

// A slider for numbers and a menu for names. The value of either is a position among the steps.
function control(name, steps, first) {
  const isSlider = typeof first === "number";
  const caption = name === "dims" ? "dimensions" : name;
  const input = isSlider
    ? element("input", { type: "range", max: steps.length - 1 })
    : element("select", {}, ...steps.map((step, value) => element("option", { value }, step)));
  const readout = element("b", { "aria-hidden": true });
  input.oninput = () => isSlider && set(input, { "aria-valuetext": (readout.textContent = written(steps[input.value])) });
  Object.assign(input, { name, value: steps.indexOf(first) }).oninput();
  return element("label", { class: name }, element("span", {}, `${caption} `, readout), input);
}

function startMap({ grid, first }) {
  const [form, score] = [part(".settings"), part(".score")];
  form.append(...Object.entries(grid).map(([name, steps]) => control(name, steps, first[name])));
  const setting = () => Object.entries(grid).map(([name, steps]) => steps[form[name].value]).join("-");
  let shown;
  const map = createMap(part(".map"), { pairs: false, onChoose: ([word]) => map.explain(shown.why[word]) });

  form.oninput = async () => {
    const asked = setting();
    const found = await load(asked).catch((problem) => ({ problem }));
    if (asked !== setting()) return; // a control has moved again
    shown = found;
    part(".drawn").hidden = !shown.map;
    score.dataset.setting = asked;
    if (!shown.map) return score.replaceChildren(element("p", {}, `This setting has no map. ${shown.problem}`));
    score.innerHTML = shown.score; // escaped by Python
    score.firstChild.append(` \u2002purity\u00a0by\u00a0chance\u00a0${shown.chance}`);
    part("code").textContent = shown.code;
    map.show(shown.map);
  };
  form.oninput();
}

function startNeighbours({ shards, facts }) {
  const [form, answer, list] = [part(".ask"), part(".answer"), part(".neighbours")];
  let latest;

  async function ask(typed) {
    const word = (latest = typed.trim().toLowerCase().normalize().replace(/[’ʼ]/g, "'"));
    const shard = sum([...word], (character) => character.codePointAt(0)) % shards;
    let problem = `“${typed.trim()}” is not among these ${written(facts.words)} words; check its spelling, or try one common word.`;
    const rows = await load(`neighbours-${shard}`).catch((reason) => ((problem = reason), []));
    if (word !== latest) return;
    const [, nearest = [], distances] = rows.find(([each]) => each === word) ?? [];
    const hadFocus = list.contains(document.activeElement);
    answer.textContent = nearest.length ? `The nearest to “${word}”, each with its cosine distance. Choose one to go on from it.` : problem;
    list.replaceChildren(...nearest.map((each, i) => neighbour(each, distances[i])));
    if (hadFocus) list.querySelector("button")?.focus();
  }

  function neighbour(word, distance) {
    const button = element("button", {}, word, " ", element("small", {}, distance.toFixed(2)));
    button.onclick = () => ask((form.word.value = word));
    return element("li", {}, button);
  }

  form.onsubmit = (event) => {
    event.preventDefault();
    ask(form.word.value);
  };
  ask(form.word.value);
}

function start(site) {
  for (const node of page.querySelectorAll("[data-fact]")) node.textContent = written(site.facts[node.dataset.fact]);
  startMap(site);
  startNeighbours(site);
}
