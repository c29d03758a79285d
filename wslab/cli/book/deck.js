// Lays a notebook's cells out on slides. Only the browser knows how much fits on one.

const PICTURE = "img, svg";
const LEAD_IN = 130; // The height in pixels of three lines, which may stand above a result.
const slides = document.querySelector(".slides");
let heading, body; // The current section's heading, and the part of the last slide below it.

const fits = () => body.scrollHeight <= body.clientHeight && body.scrollWidth <= body.clientWidth;
const opensWith = (block, words) => words.test(block?.querySelector(":scope > strong")?.textContent);
const isQuestion = (block) => opensWith(block, /^Predict/);

// Goes on to an empty slide, under the current heading.
function turn() {
  if (body?.children.length === 0) body.parentNode.remove();
  const slide = slides.appendChild(document.createElement("section"));
  if (heading) slide.append(heading.cloneNode(true));
  body = slide.appendChild(document.createElement("div"));
  body.className = "body";
}

// Adds blocks that belong together: on this slide, or else on the next, shrunk if they must be.
function place(...blocks) {
  body.append(...blocks);
  if (!fits() && body.firstChild !== blocks[0]) {
    turn();
    body.append(...blocks);
  }
  for (let percent = 98; !fits() && percent > 0; percent -= 2) body.style.fontSize = `${percent}%`;
}

function addTitle(title, blocks) {
  heading = null;
  turn();
  body.parentNode.className = "title";
  const isBold = blocks[0]?.querySelector("strong")?.textContent === blocks[0]?.textContent;
  place(title, ...blocks.splice(0, isBold ? 1 : 0));
  document.title = document.querySelector(".back").textContent = title.textContent;
  heading = Object.assign(document.createElement("h2"), { textContent: title.textContent });
  turn();
}

function addText(text) {
  const isNavigation = (block) => block.querySelector("a") && /^←|→$/.test(block.textContent);
  const blocks = [...text.children].filter((block) => !isNavigation(block));
  turn();
  while (blocks.length) {
    const block = blocks.shift();
    block.classList.toggle("question", isQuestion(block));
    block.classList.toggle("finding", opensWith(block, /^(We|They) found/));
    if (block.matches("h1")) addTitle(block, blocks);
    else if (block.matches("h2, h3")) {
      heading = block;
      turn();
    } else place(block, ...blocks.splice(0, block.textContent.endsWith(":") ? 1 : 0));
  }
}

// A result keeps its code if it is no picture, and if both fit on the slide.
function addCode(cell) {
  cell.querySelectorAll(".prompt, .output_stderr").forEach((noise) => noise.remove());
  const [code, result] = [".input", ".output"].map((part) => cell.querySelector(part));
  if (!code && !result) return;
  const height = [...body.children].reduce((sum, block) => sum + block.offsetHeight, 0);
  if (height > LEAD_IN || body.querySelector(".question, .finding, .input, .output")) turn();
  place(result ?? code);
  if (code && result && !result.querySelector(PICTURE)) {
    result.before(code);
    if (!fits()) code.remove();
  }
}

addEventListener("load", async () => {
  await Promise.allSettled([...document.fonts].map((font) => font.load()));
  const hints = document.querySelectorAll("details:not([open])");
  hints.forEach((hint) => (hint.open = true)); // so that there is room to open them
  turn();
  for (const cell of document.querySelectorAll("#cells .cell")) {
    const text = cell.querySelector(".text_cell_render");
    if (text) addText(text);
    else addCode(cell);
  }
  if (!body.children.length) body.parentNode.remove();
  hints.forEach((hint) => (hint.open = false));
  document.getElementById("cells").remove();
  Reveal.initialize({
    width: 1280,
    height: 720,
    margin: 0,
    maxScale: 4,
    center: false,
    display: "flex",
    hash: true,
    hashOneBasedIndex: true,
    slideNumber: "c/t",
    transition: "none",
    scrollActivationWidth: null,
  });
});
